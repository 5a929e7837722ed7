(* An argument must be assignable to its parameter. *)
MODULE WrongArgumentType;

  PROCEDURE Wait(time: INTEGER);
  END Wait;

BEGIN
  Wait(1.5)  (* error REAL *)
END WrongArgumentType.
