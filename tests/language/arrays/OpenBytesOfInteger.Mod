(* An open array of bytes takes arrays of bytes only. *)
MODULE OpenBytesOfInteger;
  VAR i: INTEGER;

  PROCEDURE Poke(VAR bytes: ARRAY OF BYTE);
  END Poke;

BEGIN
  Poke(i)  (* error BYTE *)
END OpenBytesOfInteger.
