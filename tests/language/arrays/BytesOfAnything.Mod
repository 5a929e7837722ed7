(* A fixed array of bytes takes any variable of its size. *)
MODULE BytesOfAnything;
  IMPORT Show;
  TYPE Word = ARRAY 4 OF BYTE;
  VAR
    i: INTEGER;
    s: SET;

  PROCEDURE Poke(VAR word: Word);
  BEGIN
    word[1] := 1
  END Poke;

BEGIN
  i := 2;
  Poke(i);
  Show.Int(i);  (* prints 258 *)
  s := {};
  Poke(s);
  Show.Set(s)  (* prints {8} *)
END BytesOfAnything.
