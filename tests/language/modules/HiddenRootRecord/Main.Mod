(* A client can allocate a hidden record that extends nothing. *)
MODULE Main;
  IMPORT Cells, Show;
  VAR cell: Cells.Cell;
BEGIN
  NEW(cell);
  cell.value := 3;
  Show.Int(cell.value)  (* prints 3 *)
END Main.
