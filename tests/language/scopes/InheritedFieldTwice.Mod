(* An extension cannot declare a field of its base again. *)
MODULE InheritedFieldTwice;
  TYPE
    Box = RECORD size: INTEGER END;
    Crate = RECORD (Box) size: INTEGER END;  (* error size *)
END InheritedFieldTwice.
