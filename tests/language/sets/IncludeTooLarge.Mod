(* INCL checks a constant element. *)
MODULE IncludeTooLarge;
  VAR s: SET;
BEGIN
  INCL(s, 32)  (* error 31 *)
END IncludeTooLarge.
