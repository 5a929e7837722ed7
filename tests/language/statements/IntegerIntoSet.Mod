(* INTEGER and SET are different types. *)
MODULE IntegerIntoSet;
  VAR s: SET;
BEGIN
  s := 1  (* error SET *)
END IntegerIntoSet.
