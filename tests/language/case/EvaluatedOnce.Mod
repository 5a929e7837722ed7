(* The expression is evaluated once. *)
MODULE EvaluatedOnce;
  IMPORT Show;
  VAR i, n: INTEGER;

  PROCEDURE Next(): INTEGER;
  BEGIN
    INC(n)
    RETURN n
  END Next;

BEGIN
  n := 2;
  CASE Next() OF
    1: i := 10
  | 2: i := 20
  | 3: i := 30
  | 4: i := 40
  END;
  Show.Int(i);  (* prints 30 *)
  Show.Int(n)  (* prints 3 *)
END EvaluatedOnce.
