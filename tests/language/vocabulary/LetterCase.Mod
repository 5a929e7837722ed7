(* Capital and small letters are distinct, and only capitals make a keyword. *)
MODULE LetterCase;
  IMPORT Show;
  VAR count, Count, COUNT, end, If: INTEGER;
BEGIN
  count := 1;
  Count := 2;
  COUNT := 3;
  end := 4;
  If := 5;
  Show.Int(count * 100 + Count * 10 + COUNT);  (* prints 123 *)
  Show.Int(end + If)  (* prints 9 *)
END LetterCase.
