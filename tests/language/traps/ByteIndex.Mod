(* A BYTE index is checked against a short array. *)
MODULE ByteIndex;
  VAR
    n: INTEGER;
    byte: BYTE;
    a: ARRAY 4 OF INTEGER;
BEGIN
  byte := 200;
  n := a[byte]  (* trap 1 *)
END ByteIndex.
