(* An integer overflow just before does not disturb a comparison. *)
MODULE RelationAfterOverflow;
  IMPORT Show;
  VAR
    i, j: INTEGER;
    x, y: REAL;
    ok: BOOLEAN;
BEGIN
  x := 1.0;
  y := 2.0;
  i := 7FFFFFFFH;
  j := i + 1;
  ok := x < y;
  Show.Bool(ok);  (* prints TRUE *)
  j := i + 1;
  ok := x <= y;
  Show.Bool(ok);  (* prints TRUE *)
  j := i + 1;
  ok := x > y;
  Show.Bool(ok);  (* prints FALSE *)
  j := i + 1;
  ok := x >= y;
  Show.Bool(ok)  (* prints FALSE *)
END RelationAfterOverflow.
