(* VAL cannot make a variable larger. *)
MODULE ValOfLargerType;
  IMPORT SYSTEM;
  TYPE Block = ARRAY 4 OF INTEGER;
  VAR
    i: INTEGER;
    a: ARRAY 4 OF INTEGER;
BEGIN
  a := SYSTEM.VAL(Block, i)  (* error bytes *)
END ValOfLargerType.
