(* A string must fit a fixed array parameter. *)
MODULE TooLongForParameter;
  TYPE Name = ARRAY 4 OF CHAR;

  PROCEDURE Greet(name: Name);
  END Greet;

BEGIN
  Greet("Grace")  (* error long *)
END TooLongForParameter.
