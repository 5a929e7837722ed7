(* One frame may be too large for the stack. *)
MODULE FrameBeyondStack;
  IMPORT Show;

  PROCEDURE Run(i: INTEGER);  (* trap 8 *)
    VAR block: ARRAY 100000 OF INTEGER;
  BEGIN
    block[i] := 1;
    Show.Int(block[i])
  END Run;

BEGIN
  Run(0)
END FrameBeyondStack.
