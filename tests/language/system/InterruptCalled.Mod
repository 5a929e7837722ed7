(* An interrupt procedure cannot be called. *)
MODULE InterruptCalled;

  PROCEDURE* Tick;
  END Tick;

BEGIN
  Tick  (* error interrupt *)
END InterruptCalled.
