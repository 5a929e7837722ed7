(* WHILE needs DO. *)
MODULE MissingDo;
  VAR i: INTEGER;
BEGIN
  WHILE i < 3 INC(i) END  (* error DO *)
END MissingDo.
