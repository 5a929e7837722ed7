(* The stack is checked. *)
MODULE EndlessRecursion;
  VAR n: INTEGER;

  PROCEDURE Descend(n: INTEGER): INTEGER;  (* trap 8 *)
    RETURN Descend(n + 1) + 1
  END Descend;

BEGIN
  n := Descend(0)
END EndlessRecursion.
