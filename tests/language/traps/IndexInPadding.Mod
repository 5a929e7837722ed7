(* The padding of an array is not part of it. *)
MODULE IndexInPadding;
  VAR
    text: ARRAY 5 OF CHAR;
    i: INTEGER;
BEGIN
  i := 5;
  text[i] := "x"  (* trap 1 *)
END IndexInPadding.
