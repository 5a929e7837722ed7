(* INC and INCL evaluate their variable once. *)
MODULE DesignatorOnce;
  IMPORT Show;
  VAR
    sets: ARRAY 4 OF SET;
    n: INTEGER;
    a: ARRAY 4 OF INTEGER;

  PROCEDURE Next(): INTEGER;
  BEGIN
    INC(n)
    RETURN n
  END Next;

BEGIN
  n := 0;
  a[1] := 5;
  INC(a[Next()]);
  Show.Int(a[1]);  (* prints 6 *)
  sets[2] := {};
  INCL(sets[Next()], Next());
  Show.Set(sets[2])  (* prints {3} *)
END DesignatorOnce.
