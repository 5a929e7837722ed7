(* VAR is part of a signature. *)
MODULE OtherParameterKind;
  VAR step: PROCEDURE (n: INTEGER);

  PROCEDURE Bump(VAR n: INTEGER);
  END Bump;

BEGIN
  step := Bump  (* error VAR *)
END OtherParameterKind.
