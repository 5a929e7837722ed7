(* A shifted SET is a SET. *)
MODULE ShiftedSets;
  IMPORT Show;
  VAR s: SET;
BEGIN
  s := {0, 31};
  Show.Set(LSL(s, 1));  (* prints {1} *)
  Show.Set(ROR(s, 1));  (* prints {30 31} *)
  Show.Set(ASR(s, 2))  (* prints {29 30 31} *)
END ShiftedSets.
