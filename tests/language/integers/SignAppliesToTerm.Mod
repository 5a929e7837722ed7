(* A leading minus negates the whole term. *)
MODULE SignAppliesToTerm;
  IMPORT Show;
  VAR i: INTEGER;
BEGIN
  i := 7;
  Show.Int(-i DIV 2);  (* prints -3 *)
  Show.Int((-i) DIV 2);  (* prints -4 *)
  Show.Int(-i MOD 3);  (* prints -1 *)
  Show.Int((-i) MOD 3)  (* prints 2 *)
END SignAppliesToTerm.
