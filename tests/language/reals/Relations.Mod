(* Negative numbers order by value, not by their bits. *)
MODULE Relations;
  IMPORT Show;
  VAR x, y: REAL;
BEGIN
  x := -2.0;
  y := -1.0;
  Show.Bool(x < y);  (* prints TRUE *)
  Show.Bool(x <= y);  (* prints TRUE *)
  Show.Bool(x > y);  (* prints FALSE *)
  Show.Bool(x >= y);  (* prints FALSE *)
  Show.Bool(x = y);  (* prints FALSE *)
  Show.Bool(x # y);  (* prints TRUE *)
  Show.Bool(x <= x);  (* prints TRUE *)
  Show.Bool(x < x);  (* prints FALSE *)
  Show.Bool(x < 0.0);  (* prints TRUE *)
  Show.Bool(0.0 > y)  (* prints TRUE *)
END Relations.
