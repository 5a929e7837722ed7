(* An open array cannot be passed for a fixed one. *)
MODULE OpenForFixed;
  TYPE Name = ARRAY 8 OF CHAR;

  PROCEDURE Fixed(VAR name: Name);
  END Fixed;

  PROCEDURE Open(VAR text: ARRAY OF CHAR);
  BEGIN
    Fixed(text)  (* error Name *)
  END Open;
END OpenForFixed.
