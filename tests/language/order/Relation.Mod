(* The left side of a relation is read first. *)
MODULE Relation;
  IMPORT Show;
  VAR n: INTEGER;

  PROCEDURE Bump(): INTEGER;
  BEGIN
    INC(n)
    RETURN n
  END Bump;

BEGIN
  n := 1;
  Show.Bool(n < Bump());  (* prints TRUE *)
  Show.Bool(Bump() = n)  (* prints TRUE *)
END Relation.
