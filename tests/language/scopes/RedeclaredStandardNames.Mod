(* The predefined names are not reserved. *)
MODULE RedeclaredStandardNames;
  IMPORT Show;
  TYPE REAL = INTEGER;
  VAR LEN: REAL;

  PROCEDURE ABS(n: INTEGER): INTEGER;
    RETURN n + 1
  END ABS;

BEGIN
  LEN := -5;
  Show.Int(ABS(LEN))  (* prints -4 *)
END RedeclaredStandardNames.
