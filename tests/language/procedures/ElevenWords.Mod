(* Eleven words of arguments fit the registers. *)
MODULE ElevenWords;
  IMPORT Show;

  PROCEDURE Run(a, b, c, d, e, f, g, h, i, j, k: INTEGER);
  BEGIN
    Show.Int(a);  (* prints 1 *)
    Show.Int(j);  (* prints 10 *)
    Show.Int(k)  (* prints 11 *)
  END Run;

BEGIN
  Run(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11)
END ElevenWords.
