(* A type is the same through every module that mentions it. *)
MODULE Main;
  IMPORT Source, Sink, Show;
BEGIN
  Show.Int(Sink.X(Source.point))  (* prints 6 *)
END Main.
