(* A string can be assigned to an open array. *)
MODULE IntoOpenArray;
  IMPORT Show;
  VAR name: ARRAY 8 OF CHAR;

  PROCEDURE Fill(VAR text: ARRAY OF CHAR);
  BEGIN
    text := "seven77"
  END Fill;

BEGIN
  Fill(name);
  Show.String(name)  (* prints "seven77" *)
END IntoOpenArray.
