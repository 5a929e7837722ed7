(* Condition 7 always holds, and 15 never. *)
MODULE Conditions;
  IMPORT SYSTEM, Show;
BEGIN
  Show.Bool(SYSTEM.COND(7));  (* prints TRUE *)
  Show.Bool(SYSTEM.COND(15))  (* prints FALSE *)
END Conditions.
