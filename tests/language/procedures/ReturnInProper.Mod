(* A proper procedure has no RETURN. *)
MODULE ReturnInProper;

  PROCEDURE Run;
    RETURN 1  (* error result *)
  END Run;
END ReturnInProper.
