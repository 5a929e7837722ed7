(* A string fits an array that is longer by one, and leaves its neighbour alone. *)
MODULE ExactFit;
  IMPORT Show;
  VAR box: RECORD text: ARRAY 5 OF CHAR; after: CHAR END;
BEGIN
  box.after := "!";
  box.text := "abcd";
  Show.String(box.text);  (* prints "abcd" *)
  Show.Char(box.after)  (* prints '!' *)
END ExactFit.
