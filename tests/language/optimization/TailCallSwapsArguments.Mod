(* All arguments of a tail call are evaluated before any parameter changes. *)
MODULE TailCallSwapsArguments;
  IMPORT Show;

  PROCEDURE Turn(a, b, c, rounds: INTEGER): INTEGER;
    VAR result: INTEGER;
  BEGIN
    IF rounds = 0 THEN
      result := a * 100 + b * 10 + c
    ELSIF ODD(rounds) THEN
      result := Turn(b, a, c, rounds - 1)
    ELSE
      result := Turn(b, c, a, rounds - 1)
    END
    RETURN result
  END Turn;

BEGIN
  Show.Int(Turn(1, 2, 3, 3))  (* prints 312 *)
END TailCallSwapsArguments.
