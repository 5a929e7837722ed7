(* The number of parameters is part of a signature. *)
MODULE OtherParameterCount;
  VAR action: PROCEDURE;

  PROCEDURE Wait(time: INTEGER);
  END Wait;

BEGIN
  action := Wait  (* error PROCEDURE *)
END OtherParameterCount.
