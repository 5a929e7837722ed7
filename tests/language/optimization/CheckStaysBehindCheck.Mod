(* A check that is the same in each round does not overtake an earlier one. *)
MODULE CheckStaysBehindCheck;
  TYPE Cell = POINTER TO RECORD value: INTEGER END;
  VAR a: ARRAY 4 OF INTEGER; fill: PROCEDURE (cell: Cell; first: INTEGER);

  PROCEDURE Fill(cell: Cell; first: INTEGER);
    VAR i, old: INTEGER;
  BEGIN
    FOR i := first TO 9 DO
      old := a[i];  (* trap 1 *)
      a[i] := old + cell.value
    END
  END Fill;

BEGIN
  fill := Fill;
  fill(NIL, 5)
END CheckStaysBehindCheck.
