(* A number has no address. *)
MODULE AddressOfNumber;
  IMPORT SYSTEM;
  VAR i: INTEGER;
BEGIN
  i := SYSTEM.ADR(5)  (* error variable *)
END AddressOfNumber.
