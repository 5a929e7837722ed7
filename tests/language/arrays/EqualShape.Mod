(* Arrays of one length and element type are compatible. *)
MODULE EqualShape;
  IMPORT Show;
  TYPE Triple = ARRAY 3 OF INTEGER;
  VAR
    named: Triple;
    plain: ARRAY 3 OF INTEGER;

  PROCEDURE Bump(VAR triple: Triple);
  BEGIN
    INC(triple[2])
  END Bump;

BEGIN
  named[2] := 1;
  plain := named;
  Bump(plain);
  Show.Int(plain[2])  (* prints 2 *)
END EqualShape.
