(* A fixed array of bytes takes no variable of another size. *)
MODULE BytesOfWrongSize;
  TYPE Word = ARRAY 4 OF BYTE;
  VAR a: ARRAY 4 OF INTEGER;

  PROCEDURE Poke(VAR word: Word);
  END Poke;

BEGIN
  Poke(a)  (* error Word *)
END BytesOfWrongSize.
