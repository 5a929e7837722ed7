(* Only arrays of characters are compared. *)
MODULE ComparedArrays;
  VAR
    ok: BOOLEAN;
    a, b: ARRAY 4 OF INTEGER;
BEGIN
  ok := a = b  (* error compare *)
END ComparedArrays.
