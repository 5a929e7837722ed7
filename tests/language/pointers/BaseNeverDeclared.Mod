(* The record of a pointer must be declared in the end. *)
MODULE BaseNeverDeclared;
  TYPE List = POINTER TO Cell;  (* error Cell *)
END BaseNeverDeclared.
