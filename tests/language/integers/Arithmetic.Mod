(* The operators on variables. *)
MODULE Arithmetic;
  IMPORT Show;
  VAR i, j: INTEGER;
BEGIN
  i := 17;
  j := 5;
  Show.Int(i + j);  (* prints 22 *)
  Show.Int(j - i);  (* prints -12 *)
  Show.Int(i * j);  (* prints 85 *)
  Show.Int(i DIV j);  (* prints 3 *)
  Show.Int(i MOD j);  (* prints 2 *)
  Show.Int(-i);  (* prints -17 *)
  Show.Int(+i)  (* prints 17 *)
END Arithmetic.
