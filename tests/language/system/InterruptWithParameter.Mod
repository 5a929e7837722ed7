(* An interrupt procedure has no parameters. *)
MODULE InterruptWithParameter;

  PROCEDURE* Tick(n: INTEGER);  (* error interrupt *)
  END Tick;
END InterruptWithParameter.
