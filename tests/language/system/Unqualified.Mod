(* The names of SYSTEM are not predefined. *)
MODULE Unqualified;
  VAR i: INTEGER;
BEGIN
  i := ADR(i)  (* error ADR *)
END Unqualified.
