(* LOOP belongs to older dialects. *)
MODULE LoopStatement;
  VAR i: INTEGER;
BEGIN
  LOOP INC(i) END  (* error LOOP *)
END LoopStatement.
