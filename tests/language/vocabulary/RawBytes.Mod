(* A string of raw bytes has blanks between pairs at will, and is copied whole, zeros included. *)
MODULE RawBytes;
  IMPORT Show;
  VAR bytes: ARRAY 12 OF CHAR;
BEGIN
  bytes := $0F0A 0000 00000000 01 02 03 FF$;
  Show.Int(ORD(bytes[1]));  (* prints 10 *)
  Show.Int(ORD(bytes[8]));  (* prints 1 *)
  Show.Int(ORD(bytes[11]))  (* prints 255 *)
END RawBytes.
