(* Relations are allowed in constants. *)
MODULE RelationFolding;
  IMPORT Show;
  CONST
    Less = -1 < 1;
    Reals = -2.0 >= -1.0;
    Letters = "a" < "b";
    Words = "abc" < "abd";
    Sets = {1} # {1};
    Member = 3 IN {1 .. 4};
BEGIN
  Show.Bool(Less);  (* prints TRUE *)
  Show.Bool(Reals);  (* prints FALSE *)
  Show.Bool(Letters);  (* prints TRUE *)
  Show.Bool(Words);  (* prints TRUE *)
  Show.Bool(Sets);  (* prints FALSE *)
  Show.Bool(Member)  (* prints TRUE *)
END RelationFolding.
