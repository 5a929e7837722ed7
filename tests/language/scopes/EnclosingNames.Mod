(* A nested procedure sees the constants, types and procedures of those around it. *)
MODULE EnclosingNames;
  IMPORT Show;

  PROCEDURE Outer;
    CONST Step = 3;
    TYPE Pair = ARRAY 2 OF INTEGER;
    PROCEDURE Twice(n: INTEGER): INTEGER;
      RETURN 2 * n
    END Twice;
    PROCEDURE Inner;
      VAR pair: Pair;
    BEGIN
      pair[1] := Twice(Step);
      Show.Int(pair[1])  (* prints 6 *)
    END Inner;
  BEGIN
    Inner
  END Outer;

BEGIN
  Outer
END EnclosingNames.
