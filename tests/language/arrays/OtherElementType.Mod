(* Arrays of different elements are not compatible. *)
MODULE OtherElementType;
  VAR
    bytes: ARRAY 4 OF BYTE;
    a: ARRAY 4 OF INTEGER;
BEGIN
  a := bytes  (* error BYTE *)
END OtherElementType.
