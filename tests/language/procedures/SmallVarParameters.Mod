(* A one-byte VAR parameter changes one byte. *)
MODULE SmallVarParameters;
  IMPORT Show;
  VAR name: ARRAY 8 OF CHAR;

  PROCEDURE Capital(VAR ch: CHAR);
  BEGIN
    ch := CHR(ORD(ch) - 32)
  END Capital;

BEGIN
  name := "abcd";
  Capital(name[1]);
  Show.String(name)  (* prints "aBcd" *)
END SmallVarParameters.
