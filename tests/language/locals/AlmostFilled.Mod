(* A loop that writes most of an array, or reads it too, finds the rest as 0. *)
MODULE AlmostFilled;
  IMPORT Show, Stack;
  VAR seven: INTEGER;

  PROCEDURE Loops;
    VAR late, early, stepped, some, left, read: ARRAY 10 OF INTEGER; i: INTEGER;
  BEGIN
    FOR i := 1 TO 9 DO late[i] := 1 END;
    Show.Int(Stack.Sum(late));  (* prints 9 *)
    FOR i := 0 TO 8 DO early[i] := 1 END;
    Show.Int(Stack.Sum(early));  (* prints 9 *)
    FOR i := 0 TO 9 BY 2 DO stepped[i] := 1 END;
    Show.Int(Stack.Sum(stepped));  (* prints 5 *)
    FOR i := 0 TO 9 DO
      IF i # seven THEN some[i] := 1 END
    END;
    Show.Int(Stack.Sum(some));  (* prints 9 *)
    i := 0;
    REPEAT
      left[i] := 1;
      INC(i)
    UNTIL (i = seven) OR (i > 9);
    Show.Int(Stack.Sum(left));  (* prints 7 *)
    FOR i := 0 TO 9 DO
      read[i] := 1;
      INC(read[i], read[9 - i])
    END;
    Show.Int(Stack.Sum(read))  (* prints 15 *)
  END Loops;

BEGIN
  seven := 7;
  Stack.After(Loops)
END AlmostFilled.
