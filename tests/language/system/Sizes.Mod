(* Arrays and records are padded to whole words, and only wide fields are aligned. *)
MODULE Sizes;
  IMPORT SYSTEM, Show;
  TYPE
    Text = ARRAY 5 OF CHAR;
    Rows = ARRAY 2, 3 OF CHAR;
    Empty = RECORD END;
    Packed = RECORD a, b: CHAR; n: INTEGER; c: BOOLEAN END;
    More = RECORD (Packed) d: BYTE END;
BEGIN
  Show.Int(SYSTEM.SIZE(BYTE));  (* prints 1 *)
  Show.Int(SYSTEM.SIZE(BOOLEAN));  (* prints 1 *)
  Show.Int(SYSTEM.SIZE(SET));  (* prints 4 *)
  Show.Int(SYSTEM.SIZE(Text));  (* prints 8 *)
  Show.Int(SYSTEM.SIZE(Rows));  (* prints 8 *)
  Show.Int(SYSTEM.SIZE(Empty));  (* prints 0 *)
  Show.Int(SYSTEM.SIZE(Packed));  (* prints 12 *)
  Show.Int(SYSTEM.SIZE(More))  (* prints 16 *)
END Sizes.
