(* Negation binds tightest, then conjunction, then disjunction, then relations. *)
MODULE Precedence;
  IMPORT Show;
  VAR yes, no: BOOLEAN;
BEGIN
  yes := TRUE;
  no := FALSE;
  Show.Bool(yes OR yes & no);  (* prints TRUE *)
  Show.Bool(~no & no);  (* prints FALSE *)
  Show.Bool(~yes OR yes);  (* prints TRUE *)
  Show.Bool(~~yes);  (* prints TRUE *)
  Show.Bool(no = no OR yes)  (* prints FALSE *)
END Precedence.
