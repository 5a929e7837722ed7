(* A length beyond 16 bits is checked exactly. *)
MODULE LongIndexCheck;
  IMPORT Show;
  VAR
    block: ARRAY 70000 OF BYTE;
    i: INTEGER;
BEGIN
  i := 69999;
  block[i] := 1;
  Show.Int(block[i]);  (* prints 1 *)
  block[i + 1] := 1  (* trap 1 *)
END LongIndexCheck.
