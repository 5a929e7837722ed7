(* A client cannot allocate a hidden extension. *)
MODULE Main;
  IMPORT Cells;
  VAR cell: Cells.Cell;
BEGIN
  NEW(cell)  (* error export *)
END Main.
