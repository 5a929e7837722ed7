(* The result type is part of a signature. *)
MODULE OtherResult;
  VAR get: PROCEDURE (): INTEGER;

  PROCEDURE Half(): REAL;
    RETURN 0.5
  END Half;

BEGIN
  get := Half  (* error REAL *)
END OtherResult.
