(* An open array must fit its target. *)
MODULE OpenIntoShorter;
  VAR
    short: ARRAY 3 OF INTEGER;
    a: ARRAY 4 OF INTEGER;

  PROCEDURE Keep(values: ARRAY OF INTEGER);
  BEGIN
    short := values  (* trap 3 *)
  END Keep;

BEGIN
  Keep(a)
END OpenIntoShorter.
