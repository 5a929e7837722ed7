(* The length of the array counts, not that of the text in it or of the padding. *)
MODULE OpenTextIntoShorter;
  VAR
    short: ARRAY 7 OF CHAR;
    name: ARRAY 8 OF CHAR;

  PROCEDURE Keep(text: ARRAY OF CHAR);
  BEGIN
    short := text  (* trap 3 *)
  END Keep;

BEGIN
  name := "a";
  Keep(name)
END OpenTextIntoShorter.
