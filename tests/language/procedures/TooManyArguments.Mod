(* Each argument needs a parameter. *)
MODULE TooManyArguments;

  PROCEDURE Move(x, y: INTEGER);
  END Move;

BEGIN
  Move(1, 2, 3)  (* error argument *)
END TooManyArguments.
