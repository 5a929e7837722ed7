(* A nested procedure reaches global variables. *)
MODULE GlobalFromNested;
  IMPORT Show;
  VAR n: INTEGER;

  PROCEDURE Outer;
    PROCEDURE Middle;
      PROCEDURE Inner;
      BEGIN
        INC(n)
      END Inner;
    BEGIN
      Inner;
      Inner
    END Middle;
  BEGIN
    Middle;
    Middle
  END Outer;

BEGIN
  n := 0;
  Outer;
  Show.Int(n)  (* prints 4 *)
END GlobalFromNested.
