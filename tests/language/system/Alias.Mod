(* SYSTEM can be imported under another name. *)
MODULE Alias;
  IMPORT S := SYSTEM, Show;
BEGIN
  Show.Int(S.SIZE(INTEGER))  (* prints 4 *)
END Alias.
