(* There are sixteen registers. *)
MODULE RegisterOutOfRange;
  IMPORT SYSTEM;
  VAR i: INTEGER;
BEGIN
  i := SYSTEM.REG(16)  (* error 15 *)
END RegisterOutOfRange.
