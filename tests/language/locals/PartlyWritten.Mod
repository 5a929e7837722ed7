(* What a procedure has not written of an array or record is still 0. *)
MODULE PartlyWritten;
  IMPORT Show, Stack;
  TYPE
    Short = ARRAY 20 OF INTEGER;
    Long = ARRAY 51 OF INTEGER;
  VAR
    short: Short;
    never: BOOLEAN;

  PROCEDURE SomeWords;
    VAR small: ARRAY 3 OF INTEGER; large: Long;
  BEGIN
    small[1] := 5;
    large[0] := 1;
    large[30] := 2;
    large[31] := 3;
    large[50] := 4;
    Show.Int(Stack.Sum(small));  (* prints 5 *)
    Show.Int(Stack.Sum(large))  (* prints 10 *)
  END SomeWords;

  PROCEDURE OneByte;
    VAR bytes: ARRAY 4 OF BYTE;
  BEGIN
    bytes[0] := 7;
    Show.Int(Stack.TakeByte(bytes[3]))  (* prints 0 *)
  END OneByte;

  PROCEDURE OneArm;
    VAR n: INTEGER;
  BEGIN
    IF never THEN n := 4; Show.Int(Stack.Take(n)) END;
    Show.Int(Stack.Take(n))  (* prints 0 *)
  END OneArm;

  PROCEDURE Copies;
    VAR long, same: Long; text: ARRAY 64 OF CHAR;
  BEGIN
    long := short;
    Show.Int(Stack.Sum(long));  (* prints 3 *)
    same := same;
    Show.Int(Stack.Sum(same));  (* prints 0 *)
    text := "a text of more than four words";
    Show.Int(ORD(text[63]))  (* prints 0 *)
  END Copies;

  (* The variable is cleared once, and not in each round. *)
  PROCEDURE OnlyInLoop;
    VAR counts: ARRAY 2 OF INTEGER; i: INTEGER;
  BEGIN
    FOR i := 1 TO 3 DO
      IF i > 1 THEN
        INC(counts[0]);
        Show.Int(Stack.Sum(counts))  (* prints 1, 2 *)
      END
    END
  END OnlyInLoop;

BEGIN
  short[19] := 3;
  Stack.After(SomeWords);
  Stack.After(OneByte);
  Stack.After(OneArm);
  Stack.After(Copies);
  Stack.After(OnlyInLoop)
END PartlyWritten.
