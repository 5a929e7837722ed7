(* Constants come before variables. *)
MODULE SectionOrder;
  VAR i: INTEGER;
  CONST Limit = 1;  (* error CONST *)
END SectionOrder.
