(* Strings stand in double quotes. *)
MODULE SingleQuotes;
  VAR
    ch: CHAR;
    a: ARRAY 4 OF INTEGER;
BEGIN
  ch := 'a'  (* error quote *)
END SingleQuotes.
