(** Helps to show what a procedure finds in its frame. *)
MODULE Stack;
  IMPORT SYSTEM;

  PROCEDURE Soil;
    VAR words: ARRAY 1000 OF INTEGER; i: INTEGER;
  BEGIN
    FOR i := 0 TO LEN(words) - 1 DO SYSTEM.PUT(SYSTEM.ADR(words[i]), 01010101H) END
  END Soil;

  (** Calls test when each byte of the free stack is 1. *)
  PROCEDURE After*(test: PROCEDURE);
  BEGIN
    Soil;
    test
  END After;

  (** To pass a variable to this procedure, or to one of the next, keeps it in memory. *)
  PROCEDURE Take*(VAR n: INTEGER): INTEGER;
    RETURN n
  END Take;

  PROCEDURE TakeByte*(VAR byte: BYTE): INTEGER;
    RETURN byte
  END TakeByte;

  PROCEDURE Sum*(words: ARRAY OF INTEGER): INTEGER;
    VAR i, sum: INTEGER;
  BEGIN
    FOR i := 0 TO LEN(words) - 1 DO INC(sum, words[i]) END
    RETURN sum
  END Sum;

END Stack.
