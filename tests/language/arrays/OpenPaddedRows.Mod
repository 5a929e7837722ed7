(* Rows of characters are padded to whole words, in open arrays too. *)
MODULE OpenPaddedRows;
  IMPORT Show;
  VAR names: ARRAY 3, 5 OF CHAR;

  PROCEDURE List(names: ARRAY OF ARRAY OF CHAR);
  BEGIN
    Show.Int(LEN(names[0]));  (* prints 5 *)
    Show.String(names[2]);  (* prints "two" *)
    Show.Char(names[1, 2])  (* prints 'e' *)
  END List;

BEGIN
  names[1] := "one";
  names[2] := "two";
  List(names)
END OpenPaddedRows.
