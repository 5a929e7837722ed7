(* A string passed as an open array includes its 0X. *)
MODULE LiteralLength;
  IMPORT Show;

  PROCEDURE Length(text: ARRAY OF CHAR): INTEGER;
    RETURN LEN(text)
  END Length;

BEGIN
  Show.Int(Length("abc"));  (* prints 4 *)
  Show.Int(Length("a"));  (* prints 2 *)
  Show.Int(Length(""));  (* prints 1 *)
  Show.Int(Length(41X))  (* prints 2 *)
END LiteralLength.
