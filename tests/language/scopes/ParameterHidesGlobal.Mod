(* A parameter hides a global of another type. *)
MODULE ParameterHidesGlobal;
  IMPORT Show;
  VAR n: BOOLEAN;

  PROCEDURE Twice(n: INTEGER): INTEGER;
    RETURN 2 * n
  END Twice;

BEGIN
  n := TRUE;
  Show.Int(Twice(4));  (* prints 8 *)
  Show.Bool(n)  (* prints TRUE *)
END ParameterHidesGlobal.
