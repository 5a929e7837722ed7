(* Exported variables work although much data is declared before them. *)
MODULE Main;
  IMPORT Large, Show;
BEGIN
  Show.Int(Large.last)  (* prints 2 *)
END Main.
