(* The returned value has the result type. *)
MODULE WrongResultType;

  PROCEDURE One(): INTEGER;
    RETURN 1.0  (* error REAL *)
  END One;
END WrongResultType.
