(* ODD takes an integer. *)
MODULE OddOfReal;
  VAR
    x: REAL;
    ok: BOOLEAN;
BEGIN
  ok := ODD(x)  (* error REAL *)
END OddOfReal.
