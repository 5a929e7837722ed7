(* A predefined procedure gives no value. *)
MODULE ProcedureAsFunction;
  VAR i, j: INTEGER;
BEGIN
  i := INC(j)  (* error INC *)
END ProcedureAsFunction.
