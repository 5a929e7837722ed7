(* Elements, bounds and the sides of IN are evaluated from left to right. *)
MODULE SetElements;
  IMPORT Show;
  VAR n: INTEGER;

  PROCEDURE Next(): INTEGER;
  BEGIN
    INC(n)
    RETURN n
  END Next;

  PROCEDURE Only(): SET;
  BEGIN
    INC(n)
    RETURN {n}
  END Only;

BEGIN
  n := 0;
  Show.Set({n, Next() .. Next() + 1, 10 * n});  (* prints {0 1 2 3 20} *)
  Show.Bool(n IN Only())  (* prints FALSE *)
END SetElements.
