(* A variable that is out of reach still hides a global one. *)
MODULE EnclosingHidesGlobal;
  VAR count: INTEGER;

  PROCEDURE Outer;
    VAR count: INTEGER;
    PROCEDURE Inner;
    BEGIN
      count := 1  (* error count *)
    END Inner;
  END Outer;
END EnclosingHidesGlobal.
