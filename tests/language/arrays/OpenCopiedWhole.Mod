(* An open array of characters is copied whole, not up to its 0X. *)
MODULE OpenCopiedWhole;
  IMPORT Show;
  VAR
    word: ARRAY 8 OF CHAR;
    name: ARRAY 8 OF CHAR;

  PROCEDURE Keep(text: ARRAY OF CHAR);
  BEGIN
    word := text
  END Keep;

BEGIN
  name := "a";
  name[7] := "z";
  Keep(name);
  Show.Char(word[7])  (* prints 'z' *)
END OpenCopiedWhole.
