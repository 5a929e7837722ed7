(* A string of raw bytes has no closing 0X. *)
MODULE RawBytesLength;
  IMPORT Show;

  PROCEDURE Length(bytes: ARRAY OF CHAR): INTEGER;
    RETURN LEN(bytes)
  END Length;

BEGIN
  Show.Int(Length($01 02 03 04$))  (* prints 4 *)
END RawBytesLength.
