(* An import may take another name, which frees its own. *)
MODULE Main;
  IMPORT Second := First, Other := Second, Show;
  VAR First: INTEGER;
BEGIN
  First := Second.Number * 10 + Other.Number;
  Show.Int(First)  (* prints 12 *)
END Main.
