(* Each activation has its own arrays. *)
MODULE RecursiveArrays;
  IMPORT Show;

  PROCEDURE Run(depth: INTEGER);
    VAR marks: ARRAY 5 OF INTEGER;
  BEGIN
    marks[4] := depth;
    IF depth < 3 THEN
      Run(depth + 1)
    END;
    Show.Int(marks[4])  (* prints 3, 2, 1 *)
  END Run;

BEGIN
  Run(1)
END RecursiveArrays.
