(* A module is no value. *)
MODULE ModuleAsValue;
  IMPORT Show;
  VAR i: INTEGER;
BEGIN
  i := Show  (* error module *)
END ModuleAsValue.
