(* BOOLEAN and INTEGER are not compared. *)
MODULE BooleanAgainstNumber;
  VAR ok, yes: BOOLEAN;
BEGIN
  ok := yes = 1  (* error TRUE *)
END BooleanAgainstNumber.
