(* Procedures can be kept in an array. *)
MODULE Table;
  IMPORT Show;
  VAR
    steps: ARRAY 2 OF PROCEDURE (VAR n: INTEGER);
    i, n: INTEGER;

  PROCEDURE Add(VAR n: INTEGER);
  BEGIN
    INC(n, 3)
  END Add;

  PROCEDURE Double(VAR n: INTEGER);
  BEGIN
    n := 2 * n
  END Double;

BEGIN
  steps[0] := Add;
  steps[1] := Double;
  n := 1;
  FOR i := 0 TO 2 DO
    steps[i MOD 2](n)
  END;
  Show.Int(n)  (* prints 11 *)
END Table.
