(* Parts of imported variables are read at the right place. *)
MODULE Main;
  IMPORT Table, Show;
  VAR
    i: INTEGER;
    a: ARRAY 4 OF INTEGER;
BEGIN
  Show.Int(Table.squares[1]);  (* prints 1 *)
  i := 3;
  Show.Int(Table.squares[i]);  (* prints 9 *)
  Show.Int(Table.point.y);  (* prints 5 *)
  Show.String(Table.name);  (* prints "table" *)
  a := Table.squares;
  Show.Int(a[3])  (* prints 9 *)
END Main.
