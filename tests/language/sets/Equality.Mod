(* Sets are equal if they hold the same elements. *)
MODULE Equality;
  IMPORT Show;
  VAR s, t: SET;
BEGIN
  s := {1, 2};
  t := {2, 1, 2};
  Show.Bool(s = t);  (* prints TRUE *)
  Show.Bool(s # {});  (* prints TRUE *)
  Show.Bool(s - t = {})  (* prints TRUE *)
END Equality.
