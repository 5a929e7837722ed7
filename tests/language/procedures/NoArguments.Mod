(* A procedure with parameters cannot be called bare. *)
MODULE NoArguments;

  PROCEDURE Move(x, y: INTEGER);
  END Move;

BEGIN
  Move  (* error argument *)
END NoArguments.
