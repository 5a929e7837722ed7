(* Over 8,000 words of code lie between two uses of a global and of an import. *)
MODULE LongCode;
  IMPORT Show;
  VAR n: INTEGER;

  PROCEDURE First;
  BEGIN
    n := 0;
    Show.Int(n)  (* prints 0 *)
  END First;

  PROCEDURE Count(VAR a: ARRAY OF ARRAY OF BYTE; i: INTEGER);
  BEGIN
    INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); DEC(a[0,0],3);
    INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); DEC(a[0,0],3);
    INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); DEC(a[0,0],3);
    INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); DEC(a[0,0],3);
    INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); DEC(a[0,0],3);
    INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); DEC(a[0,0],3);
    INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); DEC(a[0,0],3);
    INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); DEC(a[0,0],3);
    INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); DEC(a[0,0],3);
    INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); DEC(a[0,0],3);
    INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); DEC(a[0,0],3);
    INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); DEC(a[0,0],3);
    INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); DEC(a[0,0],3);
    INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); DEC(a[0,0],3);
    INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); DEC(a[0,0],3);
    INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); DEC(a[0,0],3);
    INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); DEC(a[0,0],3);
    INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); DEC(a[0,0],3);
    INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); DEC(a[0,0],3);
    INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); DEC(a[0,0],3);
    INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); DEC(a[0,0],3);
    INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); DEC(a[0,0],3);
    INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); DEC(a[0,0],3);
    INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); DEC(a[0,0],3);
    INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); DEC(a[0,0],3);
    INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); DEC(a[0,0],3);
    INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); DEC(a[0,0],3);
    INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); DEC(a[0,0],3);
    INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); DEC(a[0,0],3);
    INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); DEC(a[0,0],3);
    INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); DEC(a[0,0],3);
    INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); DEC(a[0,0],3);
    INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); DEC(a[0,0],3);
    INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); DEC(a[0,0],3);
    INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); DEC(a[0,0],3);
    INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); DEC(a[0,0],3);
    INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); DEC(a[0,0],3);
    INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); DEC(a[0,0],3);
    INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); DEC(a[0,0],3);
    INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); DEC(a[0,0],3);
    INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); DEC(a[0,0],3);
    INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); DEC(a[0,0],3);
    INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); DEC(a[0,0],3);
    INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); DEC(a[0,0],3);
    INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); DEC(a[0,0],3);
    INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); DEC(a[0,0],3);
    INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); DEC(a[0,0],3);
    INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); DEC(a[0,0],3);
    INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); DEC(a[0,0],3);
    INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); DEC(a[0,0],3);
    INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); DEC(a[0,0],3);
    INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); DEC(a[0,0],3);
    INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); DEC(a[0,0],3);
    INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); DEC(a[0,0],3);
    INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); DEC(a[0,0],3);
    INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); DEC(a[0,0],3);
    INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); DEC(a[0,0],3);
    INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); DEC(a[0,0],3);
    INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); DEC(a[0,0],3);
    INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); INC(a[a[i,i],a[a[i,i],i]]); DEC(a[0,0],3);
    INC(a[i, i], 7)
  END Count;

  PROCEDURE Last;
    VAR a: ARRAY 4, 4 OF BYTE; i: INTEGER;
  BEGIN
    FOR i := 0 TO 15 DO a[i DIV 4, i MOD 4] := 0 END;
    Count(a, 1);
    n := a[1, 1];
    Show.Int(n)  (* prints 7 *)
  END Last;

BEGIN
  First;
  Last
END LongCode.
