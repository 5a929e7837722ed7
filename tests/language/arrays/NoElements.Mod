(* An array may be empty. *)
MODULE NoElements;
  IMPORT Show;
  VAR none: ARRAY 0 OF INTEGER;

  PROCEDURE Length(values: ARRAY OF INTEGER): INTEGER;
    RETURN LEN(values)
  END Length;

BEGIN
  Show.Int(Length(none))  (* prints 0 *)
END NoElements.
