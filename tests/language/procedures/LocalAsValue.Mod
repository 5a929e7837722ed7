(* A local procedure cannot be assigned. *)
MODULE LocalAsValue;
  VAR action: PROCEDURE;

  PROCEDURE Outer;
    PROCEDURE Inner;
    END Inner;
  BEGIN
    action := Inner  (* error Inner *)
  END Outer;
END LocalAsValue.
