(* BYTE and INTEGER do not mix as VAR. *)
MODULE ByteForVarInteger;
  VAR byte: BYTE;

  PROCEDURE Read(VAR n: INTEGER);
  END Read;

BEGIN
  Read(byte)  (* error BYTE *)
END ByteForVarInteger.
