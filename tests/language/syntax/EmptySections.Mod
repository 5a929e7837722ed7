(* CONST, TYPE and VAR may each declare nothing. *)
MODULE EmptySections;
  IMPORT Show;
  CONST
  TYPE
  VAR
BEGIN
  Show.Int(1)  (* prints 1 *)
END EmptySections.
