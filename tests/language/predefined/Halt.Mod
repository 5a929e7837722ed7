(* HALT belongs to older dialects. *)
MODULE Halt;
BEGIN
  HALT(1)  (* error HALT *)
END Halt.
