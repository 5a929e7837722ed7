(* Arguments are evaluated from left to right. *)
MODULE Arguments;
  IMPORT Show;
  VAR n: INTEGER;

  PROCEDURE Next(): INTEGER;
  BEGIN
    INC(n)
    RETURN n
  END Next;

  PROCEDURE Digits(a, b, c, d: INTEGER): INTEGER;
    RETURN ((a * 10 + b) * 10 + c) * 10 + d
  END Digits;

BEGIN
  n := 1;
  Show.Int(Digits(n, Next(), n, Next()))  (* prints 1223 *)
END Arguments.
