(* A longer array does not fit a shorter one. *)
MODULE LongerIntoShorter;
  VAR
    short: ARRAY 2 OF INTEGER;
    a: ARRAY 4 OF INTEGER;
BEGIN
  short := a  (* error ARRAY 2 *)
END LongerIntoShorter.
