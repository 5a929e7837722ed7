(* RETURN is the end of a function, not a statement. *)
MODULE EarlyReturn;

  PROCEDURE Sign(n: INTEGER): INTEGER;
  BEGIN
    IF n < 0 THEN
      RETURN -1  (* error RETURN *)
    END
    RETURN 1
  END Sign;
END EarlyReturn.
