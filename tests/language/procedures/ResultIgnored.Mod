(* A function call is no statement. *)
MODULE ResultIgnored;

  PROCEDURE One(): INTEGER;
    RETURN 1
  END One;

BEGIN
  One()  (* error result *)
END ResultIgnored.
