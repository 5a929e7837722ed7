(* ORD takes no array. *)
MODULE OrdOfArray;
  VAR
    i: INTEGER;
    a: ARRAY 4 OF INTEGER;
BEGIN
  i := ORD(a)  (* error ARRAY *)
END OrdOfArray.
