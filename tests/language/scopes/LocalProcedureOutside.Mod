(* A local procedure ends with the one around it. *)
MODULE LocalProcedureOutside;

  PROCEDURE Outer;
    PROCEDURE Inner;
    END Inner;
  END Outer;

BEGIN
  Inner  (* error Inner *)
END LocalProcedureOutside.
