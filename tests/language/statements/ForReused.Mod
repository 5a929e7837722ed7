(* An inner loop needs its own variable. *)
MODULE ForReused;
  VAR i: INTEGER;
BEGIN
  FOR i := 1 TO 9 DO
    FOR i := 1 TO 2 DO  (* error FOR *)
    END
  END
END ForReused.
