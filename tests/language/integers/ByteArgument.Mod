(* An INTEGER passed as a BYTE is truncated. *)
MODULE ByteArgument;
  IMPORT Show;
  VAR i: INTEGER;

  PROCEDURE Widen(value: BYTE): INTEGER;
    RETURN value
  END Widen;

BEGIN
  i := 1234H;
  Show.Int(Widen(i))  (* prints 52 *)
END ByteArgument.
