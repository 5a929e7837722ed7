(* A remainder of a number below twice the divisor is right on both sides of the divisor. *)
MODULE RingIndex;
  IMPORT Show;

  PROCEDURE Run;
    VAR i, slot: INTEGER;
  BEGIN
    slot := 0;
    FOR i := 1 TO 4 DO
      slot := (slot + 3) MOD 5;
      Show.Int(slot)  (* prints 3, 1, 4, 2 *)
    END;
    FOR i := 4 TO 6 DO Show.Int(i MOD 3) END  (* prints 1, 2, 0 *)
  END Run;

BEGIN
  Run
END RingIndex.
