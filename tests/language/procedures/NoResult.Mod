(* A proper procedure gives no value. *)
MODULE NoResult;
  VAR i: INTEGER;

  PROCEDURE Run;
  END Run;

BEGIN
  i := Run()  (* error value *)
END NoResult.
