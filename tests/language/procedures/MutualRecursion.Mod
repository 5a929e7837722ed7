(* A procedure variable takes the place of a forward declaration. *)
MODULE MutualRecursion;
  IMPORT Show;
  VAR pong: PROCEDURE (n: INTEGER);

  PROCEDURE Ping(n: INTEGER);
  BEGIN
    IF n > 0 THEN
      pong(n)
    END
  END Ping;

  PROCEDURE Pong(n: INTEGER);
  BEGIN
    Show.Int(n);  (* prints 3, 2, 1 *)
    Ping(n - 1)
  END Pong;

BEGIN
  pong := Pong;
  Ping(3)
END MutualRecursion.
