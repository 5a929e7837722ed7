(* SIZE takes a type. *)
MODULE SizeOfVariable;
  IMPORT SYSTEM;
  VAR i: INTEGER;
BEGIN
  i := SYSTEM.SIZE(i)  (* error type *)
END SizeOfVariable.
