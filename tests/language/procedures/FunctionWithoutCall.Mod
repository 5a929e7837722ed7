(* A function is called with parentheses. *)
MODULE FunctionWithoutCall;
  VAR i: INTEGER;

  PROCEDURE One(): INTEGER;
    RETURN 1
  END One;

BEGIN
  i := One  (* error PROCEDURE *)
END FunctionWithoutCall.
