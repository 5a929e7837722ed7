(* BOOLEAN has no order. *)
MODULE OrderedBooleans;
  VAR ok, yes, no: BOOLEAN;
BEGIN
  ok := yes < no  (* error BOOLEAN *)
END OrderedBooleans.
