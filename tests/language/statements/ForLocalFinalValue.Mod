(* A local control variable keeps its final value too. *)
MODULE ForLocalFinalValue;
  IMPORT Show;

  PROCEDURE After(limit: INTEGER): INTEGER;
    VAR i: INTEGER;
  BEGIN
    FOR i := 0 TO limit DO
    END
    RETURN i
  END After;

BEGIN
  Show.Int(After(9));  (* prints 10 *)
  Show.Int(After(-5))  (* prints 0 *)
END ForLocalFinalValue.
