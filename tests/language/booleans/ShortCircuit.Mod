(* The second operand is evaluated only if the first does not decide. *)
MODULE ShortCircuit;
  IMPORT Show;
  VAR ok: BOOLEAN;

  PROCEDURE Tell(n: INTEGER; value: BOOLEAN): BOOLEAN;
  BEGIN
    Show.Int(n)
    RETURN value
  END Tell;

BEGIN
  ok := Tell(1, FALSE) & Tell(2, TRUE);  (* prints 1 *)
  ok := Tell(3, TRUE) OR Tell(4, TRUE);  (* prints 3 *)
  ok := Tell(5, TRUE) & Tell(6, FALSE) OR Tell(7, TRUE);  (* prints 5, 6, 7 *)
  Show.Bool(ok)  (* prints TRUE *)
END ShortCircuit.
