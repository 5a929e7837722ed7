(* What comes before a failing check happens, and nothing after it. *)
MODULE OutputBeforeTrap;
  IMPORT Show;
  VAR
    i: INTEGER;
    a: ARRAY 4 OF INTEGER;
BEGIN
  FOR i := 2 TO 5 DO
    Show.Int(i);  (* prints 2, 3, 4 *)
    a[i] := 0  (* trap 1 *)
  END
END OutputBeforeTrap.
