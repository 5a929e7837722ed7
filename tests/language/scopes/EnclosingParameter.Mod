(* The parameters of an enclosing procedure are out of reach. *)
MODULE EnclosingParameter;

  PROCEDURE Outer(count: INTEGER);
    PROCEDURE Inner(): INTEGER;
      RETURN count  (* error count *)
    END Inner;
  END Outer;
END EnclosingParameter.
