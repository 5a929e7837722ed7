(* IN with constants and variables on either side. *)
MODULE Membership;
  IMPORT Show;
  VAR
    i: INTEGER;
    s: SET;
BEGIN
  s := {0, 16, 31};
  Show.Bool(0 IN s);  (* prints TRUE *)
  Show.Bool(31 IN s);  (* prints TRUE *)
  Show.Bool(15 IN s);  (* prints FALSE *)
  FOR i := 0 TO 31 DO
    IF (i IN s) & ~(i IN {16}) THEN
      Show.Int(i)  (* prints 0, 31 *)
    END
  END
END Membership.
