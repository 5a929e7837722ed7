(* Keywords are written in capitals. *)
MODULE SmallKeyword;
  VAR i: INTEGER;
BEGIN
  IF i = 0 then i := 1 END  (* error THEN *)
END SmallKeyword.
