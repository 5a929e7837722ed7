(* INCL takes a SET. *)
MODULE InclOfInteger;
  VAR i: INTEGER;
BEGIN
  INCL(i, 1)  (* error SET *)
END InclOfInteger.
