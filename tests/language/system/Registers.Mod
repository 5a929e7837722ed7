(* R12 always holds the address of the module table. *)
MODULE Registers;
  IMPORT SYSTEM, Show;
BEGIN
  Show.Int(SYSTEM.REG(12))  (* prints 32 *)
END Registers.
