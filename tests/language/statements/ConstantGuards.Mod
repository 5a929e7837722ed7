(* Guards may be constants. *)
MODULE ConstantGuards;
  IMPORT Show;
  CONST Debug = FALSE;
BEGIN
  IF Debug THEN
    Show.Int(1)
  ELSIF ~Debug THEN
    Show.Int(2)  (* prints 2 *)
  ELSE
    Show.Int(3)
  END;
  WHILE Debug DO
    Show.Int(4)
  END
END ConstantGuards.
