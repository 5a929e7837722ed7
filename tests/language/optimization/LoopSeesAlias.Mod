(* A loop sees each change of a global that it also reaches through a parameter. *)
MODULE LoopSeesAlias;
  IMPORT Show;
  VAR total: INTEGER; add: PROCEDURE (VAR x: INTEGER);

  PROCEDURE Add(VAR x: INTEGER);
    VAR i: INTEGER;
  BEGIN
    FOR i := 1 TO 3 DO
      INC(x);
      total := total * 2
    END
  END Add;

BEGIN
  add := Add;
  total := 0;
  add(total);
  Show.Int(total)  (* prints 14 *)
END LoopSeesAlias.
