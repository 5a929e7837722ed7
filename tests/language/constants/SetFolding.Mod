(* The set operators are allowed in constants. *)
MODULE SetFolding;
  IMPORT Show;
  CONST
    Low = {0 .. 3};
    Mid = {2 .. 5};
    Union = Low + Mid;
    Without = Low - Mid;
    Common = Low * Mid;
    Apart = Low / Mid;
    Rest = -{1 .. 30};
BEGIN
  Show.Set(Union);  (* prints {0 1 2 3 4 5} *)
  Show.Set(Without);  (* prints {0 1} *)
  Show.Set(Common);  (* prints {2 3} *)
  Show.Set(Apart);  (* prints {0 1 4 5} *)
  Show.Set(Rest)  (* prints {0 31} *)
END SetFolding.
