(** Takes little enough room to fit where Lender was, and zeroes it. *)
MODULE Filler;
  VAR words: ARRAY 100 OF INTEGER;
END Filler.
