(* The logical operators are allowed in constants. *)
MODULE BooleanFolding;
  IMPORT Show;
  CONST
    Debug = FALSE;
    Quiet = ~Debug;
    Both = Debug & Quiet;
    Either = Debug OR Quiet;
    Same = Debug = Both;
BEGIN
  Show.Bool(Quiet);  (* prints TRUE *)
  Show.Bool(Both);  (* prints FALSE *)
  Show.Bool(Either);  (* prints TRUE *)
  Show.Bool(Same)  (* prints TRUE *)
END BooleanFolding.
