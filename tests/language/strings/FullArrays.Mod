(* The end of an array counts as 0X in a comparison. *)
MODULE FullArrays;
  IMPORT Show;
  VAR box: RECORD text, after: ARRAY 4 OF CHAR END;
BEGIN
  box.text := "abc";
  box.text[3] := "d";
  box.after := "xyz";
  Show.Bool(box.text = "abcd");  (* prints TRUE *)
  Show.Bool(box.text < "abcde");  (* prints TRUE *)
  Show.Bool(box.text = box.text)  (* prints TRUE *)
END FullArrays.
