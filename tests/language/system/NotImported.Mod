(* SYSTEM must be imported. *)
MODULE NotImported;
  VAR i: INTEGER;
BEGIN
  i := SYSTEM.ADR(i)  (* error SYSTEM *)
END NotImported.
