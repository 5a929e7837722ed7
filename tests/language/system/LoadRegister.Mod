(* LDREG writes the register that REG reads. *)
MODULE LoadRegister;
  IMPORT SYSTEM, Show;
  VAR i: INTEGER;
BEGIN
  SYSTEM.LDREG(11, 77);
  i := SYSTEM.REG(11);
  Show.Int(i)  (* prints 77 *)
END LoadRegister.
