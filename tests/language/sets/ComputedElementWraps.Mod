(* A computed element is taken modulo 32. *)
MODULE ComputedElementWraps;
  IMPORT Show;
  VAR
    i: INTEGER;
    s: SET;
BEGIN
  i := 33;
  s := {1};
  Show.Set({i});  (* prints {1} *)
  Show.Bool(i IN s)  (* prints TRUE *)
END ComputedElementWraps.
