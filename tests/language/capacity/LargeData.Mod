(* Variables may lie beyond 64 KiB. *)
MODULE LargeData;
  IMPORT Show;
  VAR
    first: INTEGER;
    block: ARRAY 20000 OF INTEGER;
    last: INTEGER;
    text: ARRAY 8 OF CHAR;
    i: INTEGER;

  PROCEDURE Set(VAR n: INTEGER);
  BEGIN
    n := 3
  END Set;

BEGIN
  first := 1;
  block[19999] := 2;
  Set(last);
  text := "far";
  i := 19999;
  Show.Int(first);  (* prints 1 *)
  Show.Int(block[i]);  (* prints 2 *)
  Show.Int(last);  (* prints 3 *)
  Show.String(text)  (* prints "far" *)
END LargeData.
