(* Fields have distinct names. *)
MODULE FieldTwice;
  TYPE Box = RECORD size: INTEGER; size: REAL END;  (* error size *)
END FieldTwice.
