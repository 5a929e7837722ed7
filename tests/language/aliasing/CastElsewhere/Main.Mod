(* A module without SYSTEM can get a pointer to any variable that it has passed by reference. *)
MODULE Main;
  IMPORT Views, Show;
  VAR
    global: INTEGER;
    kept: Views.View;

  (* It is too large to be inlined. *)
  PROCEDURE Poke(value: INTEGER);
  BEGIN
    kept.byte := value DIV 3 + value DIV 5 + value DIV 7 + value DIV 9 + value DIV 11 + value DIV 13 + value DIV 15
      + value DIV 17 + value DIV 19 + value DIV 21 + value DIV 23 + value DIV 25 + value DIV 27 + value DIV 29
  END Poke;

  PROCEDURE OverGlobal;
  BEGIN
    global := 1;
    kept.byte := 2;
    Show.Int(global);  (* prints 2 *)
    global := 5;
    Poke(3);
    Show.Int(global)  (* prints 1 *)
  END OverGlobal;

  PROCEDURE OverLocal;
    VAR local, i: INTEGER; view: Views.View;
  BEGIN
    view := Views.OfInteger(local);
    local := 0;
    FOR i := 1 TO 3 DO
      INC(local);
      view.byte := view.byte * 2
    END;
    Show.Int(local)  (* prints 14 *)
  END OverLocal;

  PROCEDURE OverFlag;
    VAR done: BOOLEAN; rounds: INTEGER; view: Views.View;
  BEGIN
    view := Views.OfBoolean(done);
    done := FALSE;
    rounds := 0;
    WHILE ~done DO
      INC(rounds);
      done := TRUE;
      view.byte := rounds DIV 3
    END;
    Show.Int(rounds)  (* prints 3 *)
  END OverFlag;

BEGIN
  kept := Views.OfInteger(global);
  OverGlobal;
  OverLocal;
  OverFlag
END Main.
