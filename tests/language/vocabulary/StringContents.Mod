(* Nothing but the quote mark is special in a string. *)
MODULE StringContents;
  IMPORT Show;
BEGIN
  Show.String("it's");  (* prints "it's" *)
  Show.String("a\n");  (* prints "a\n" *)
  Show.String("END ? _ !");  (* prints "END ? _ !" *)
  Show.String("")  (* prints "" *)
END StringContents.
