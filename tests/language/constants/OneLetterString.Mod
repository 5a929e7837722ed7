(* A one-letter constant serves as a character and as a string. *)
MODULE OneLetterString;
  IMPORT Show;
  CONST Letter = "a";
  VAR
    ch: CHAR;
    name: ARRAY 8 OF CHAR;
BEGIN
  ch := Letter;
  name := Letter;
  Show.Char(ch);  (* prints 'a' *)
  Show.String(name);  (* prints "a" *)
  Show.String(Letter);  (* prints "a" *)
  Show.String(41X)  (* prints "A" *)
END OneLetterString.
