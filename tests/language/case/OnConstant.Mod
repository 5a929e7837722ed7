(* The expression may be a constant. *)
MODULE OnConstant;
  IMPORT Show;
  CONST Version = 2;
  VAR n: INTEGER;
BEGIN
  CASE Version OF
    1: n := 10
  | 2: n := 20
  END;
  Show.Int(n)  (* prints 20 *)
END OnConstant.
