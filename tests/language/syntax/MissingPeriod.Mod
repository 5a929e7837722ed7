(* A module ends with a period. *)
MODULE MissingPeriod;
END MissingPeriod  (* error . *)
