(* Comments nest, stand between any two symbols, and may hold any character. *)
MODULE (**) Comments;
  IMPORT Show;
BEGIN
  (* outer (* inner *) Show.Int(1); " *)
  (***) (*) still a comment *) (* déjà vu ! ? _ *)
  Show(* a *).(* b *)Int(2 (* c *) * 3)  (* prints 6 *)
END Comments.
