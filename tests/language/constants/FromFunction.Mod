(* A constant cannot depend on a declared function. *)
MODULE FromFunction;

  PROCEDURE One(): INTEGER;
    RETURN 1
  END One;

  PROCEDURE Run;
    CONST First = One();  (* error constant *)
  END Run;
END FromFunction.
