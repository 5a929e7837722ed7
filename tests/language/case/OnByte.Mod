(* The expression may be a BYTE. *)
MODULE OnByte;
  IMPORT Show;
  VAR
    n: INTEGER;
    byte: BYTE;
BEGIN
  byte := 200;
  CASE byte OF
    0 .. 127: n := 0
  | 128 .. 255: n := 1
  END;
  Show.Int(n)  (* prints 1 *)
END OnByte.
