(* What follows the final period is ignored. *)
MODULE TextAfterModule;
  IMPORT Show;
BEGIN
  Show.Int(1)  (* prints 1 *)
END TextAfterModule.

Any text ? at all _ "even unbalanced (*
