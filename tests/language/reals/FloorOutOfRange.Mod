(* FLOOR of a constant must be an INTEGER. *)
MODULE FloorOutOfRange;
  VAR i: INTEGER;
BEGIN
  i := FLOOR(3.0E9)  (* error INTEGER *)
END FloorOutOfRange.
