(* A read-only array cannot be passed on as VAR. *)
MODULE ValueArrayAsVar;

  PROCEDURE Clear(VAR text: ARRAY OF CHAR);
  END Clear;

  PROCEDURE Run(text: ARRAY OF CHAR);
  BEGIN
    Clear(text)  (* error read-only *)
  END Run;
END ValueArrayAsVar.
