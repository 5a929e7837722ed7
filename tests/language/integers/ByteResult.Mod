(* A BYTE function may return an INTEGER, which is truncated. *)
MODULE ByteResult;
  IMPORT Show;

  PROCEDURE Low(value: INTEGER): BYTE;
    RETURN value
  END Low;

BEGIN
  Show.Int(Low(257));  (* prints 1 *)
  Show.Int(Low(-1) + 1)  (* prints 256 *)
END ByteResult.
