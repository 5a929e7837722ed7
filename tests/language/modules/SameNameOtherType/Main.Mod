(* Types of one name from two modules are different. *)
MODULE Main;
  IMPORT Library;
  TYPE Box = RECORD END;
  VAR box: Box;
BEGIN
  box := Library.box  (* error Library.Box *)
END Main.
