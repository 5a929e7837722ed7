(* IF needs THEN. *)
MODULE MissingThen;
  VAR i: INTEGER;
BEGIN
  IF i = 0 i := 1 END  (* error THEN *)
END MissingThen.
