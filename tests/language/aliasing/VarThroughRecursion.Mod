(* A VAR parameter can name another variable at each level of a recursion. *)
MODULE VarThroughRecursion;
  IMPORT Show;
  VAR global, seen: INTEGER;

  PROCEDURE Descend(VAR target: INTEGER; levels: INTEGER);
  BEGIN
    IF levels > 0 THEN
      Descend(global, levels - 1)
    ELSE
      global := 1;
      target := 2;
      seen := global
    END
  END Descend;

  PROCEDURE Try*(levels: INTEGER);
    VAR local: INTEGER;
  BEGIN
    local := 0;
    Descend(local, levels);
    Show.Int(local);
    Show.Int(seen)
  END Try;

BEGIN
  Try(0);  (* prints 2, 1 *)
  Try(2)  (* prints 0, 2 *)
END VarThroughRecursion.
