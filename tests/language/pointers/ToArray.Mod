(* A pointer does not point to an array. *)
MODULE ToArray;
  TYPE Buffer = POINTER TO ARRAY 4 OF CHAR;  (* error record *)
END ToArray.
