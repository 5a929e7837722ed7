(* A global that a loop changes is up to date for each procedure that the loop calls, and the reverse. *)
MODULE CalleeSeesLoopVariable;
  IMPORT Show;
  VAR count, seen: INTEGER;

  PROCEDURE Look;
    VAR history: ARRAY 2 OF INTEGER;
  BEGIN
    history[count MOD 2] := count;
    seen := seen * 10 + history[count MOD 2]
  END Look;

  PROCEDURE Run*;
    VAR i, sum: INTEGER;
  BEGIN
    count := 0;
    seen := 0;
    sum := 0;
    FOR i := 1 TO 3 DO
      INC(count);
      Look;
      INC(sum, seen)
    END;
    Show.Int(seen);  (* prints 123 *)
    Show.Int(sum)    (* prints 136 *)
  END Run;

BEGIN
  Run
END CalleeSeesLoopVariable.
