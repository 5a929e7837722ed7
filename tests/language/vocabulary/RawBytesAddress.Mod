(* Raw bytes may run over several lines, and have an address. *)
MODULE RawBytesAddress;
  IMPORT SYSTEM, Show;
  VAR address, word: INTEGER;
BEGIN
  address := SYSTEM.ADR($01000000
    02010000$);
  SYSTEM.GET(address + 4, word);
  Show.Int(word)  (* prints 258 *)
END RawBytesAddress.
