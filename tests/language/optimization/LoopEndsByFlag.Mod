(* What stands between the setting of a flag and its test still happens, and may change the flag again. *)
MODULE LoopEndsByFlag;
  IMPORT Show;
  VAR a: ARRAY 4 OF INTEGER;

  PROCEDURE Search(x: INTEGER): INTEGER;
    VAR i: INTEGER; found: BOOLEAN;
  BEGIN
    i := 0;
    found := FALSE;
    WHILE (i < LEN(a)) & ~found DO
      found := a[i] = x;
      INC(i)
    END
    RETURN i * 10 + ORD(found)
  END Search;

  PROCEDURE Clear(VAR flag: BOOLEAN; depth: INTEGER);
  BEGIN
    IF depth > 0 THEN Clear(flag, depth - 1) END;
    flag := FALSE
  END Clear;

  PROCEDURE Undone(): INTEGER;
    VAR i: INTEGER; done: BOOLEAN;
  BEGIN
    i := 0;
    done := FALSE;
    REPEAT
      INC(i);
      IF i = 1 THEN
        done := TRUE;
        Clear(done, 1)
      ELSIF i = 2 THEN
        done := TRUE;
        done := a[0] # 0
      ELSE
        done := TRUE
      END
    UNTIL done
    RETURN i
  END Undone;

  (* The flag leads on to the next guard. *)
  PROCEDURE TwoGuards(limit: INTEGER): INTEGER;
    VAR i, count: INTEGER; found: BOOLEAN;
  BEGIN
    i := 0;
    count := 0;
    found := FALSE;
    WHILE ~found DO
      INC(i);
      found := i = 3
    ELSIF count < limit DO
      INC(count)
    END
    RETURN i * 10 + count
  END TwoGuards;

  (* 256 is 0 as a BYTE. *)
  PROCEDURE Wrapped(): INTEGER;
    VAR i: INTEGER; state: BYTE;
  BEGIN
    i := 0;
    REPEAT
      INC(i);
      IF i < 3 THEN state := 256 ELSE state := 1 END
    UNTIL state # 0
    RETURN i
  END Wrapped;

  PROCEDURE Overrun;
    VAR i: INTEGER; done: BOOLEAN;
  BEGIN
    i := 0;
    done := FALSE;
    REPEAT
      INC(i);
      IF i = 4 THEN done := TRUE END;
      a[i] := i  (* trap 1 *)
    UNTIL done
  END Overrun;

BEGIN
  a[2] := 7;
  Show.Int(Search(7));  (* prints 31 *)
  Show.Int(Search(8));  (* prints 40 *)
  Show.Int(Undone());  (* prints 3 *)
  Show.Int(TwoGuards(2));  (* prints 32 *)
  Show.Int(Wrapped());  (* prints 3 *)
  Overrun
END LoopEndsByFlag.
