(* Two procedures may each have a local procedure of one name. *)
MODULE SameLocalProcedures;
  IMPORT Show;

  PROCEDURE First;
    PROCEDURE Tell;
    BEGIN
      Show.Int(1)  (* prints 1 *)
    END Tell;
  BEGIN
    Tell
  END First;

  PROCEDURE Second;
    PROCEDURE Tell;
    BEGIN
      Show.Int(2)  (* prints 2 *)
    END Tell;
  BEGIN
    Tell
  END Second;

BEGIN
  First;
  Second
END SameLocalProcedures.
