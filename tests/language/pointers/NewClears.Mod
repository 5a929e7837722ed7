(* NEW gives a record of zeros, whatever its size. *)
MODULE NewClears;
  IMPORT Show;
  TYPE
    Shape = POINTER TO ShapeDesc;
    ShapeDesc = RECORD id: INTEGER END;
  VAR block: POINTER TO RECORD words: ARRAY 300 OF INTEGER; last: Shape END;
BEGIN
  NEW(block);
  Show.Int(block.words[299]);  (* prints 0 *)
  Show.Bool(block.last = NIL)  (* prints TRUE *)
END NewClears.
