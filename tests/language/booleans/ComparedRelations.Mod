(* Two relations can be compared. *)
MODULE ComparedRelations;
  IMPORT Show;
  VAR i, j: INTEGER;
BEGIN
  i := 1;
  j := 2;
  Show.Bool((i < j) = (j < 3));  (* prints TRUE *)
  Show.Bool((i < j) = (j < i));  (* prints FALSE *)
  Show.Bool((i > j) # (ODD(i) & ~ODD(j)))  (* prints TRUE *)
END ComparedRelations.
