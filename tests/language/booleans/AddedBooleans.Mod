(* BOOLEAN has no arithmetic. *)
MODULE AddedBooleans;
  VAR ok, yes, no: BOOLEAN;
BEGIN
  ok := yes + no  (* error BOOLEAN *)
END AddedBooleans.
