(* Each parameter needs an argument. *)
MODULE TooFewArguments;

  PROCEDURE Move(x, y: INTEGER);
  END Move;

BEGIN
  Move(1)  (* error argument *)
END TooFewArguments.
