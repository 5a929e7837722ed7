(* The remainder is never negative, whatever form the divisor has. *)
MODULE DivisionRoundsDown;
  IMPORT Show;
  VAR i, j: INTEGER;
BEGIN
  i := -13;
  j := 4;
  Show.Int(i DIV j);  (* prints -4 *)
  Show.Int(i MOD j);  (* prints 3 *)
  Show.Int(i DIV 4);  (* prints -4 *)
  Show.Int(i MOD 4);  (* prints 3 *)
  Show.Int(i DIV 5);  (* prints -3 *)
  Show.Int(i MOD 5);  (* prints 2 *)
  Show.Int(i DIV 13);  (* prints -1 *)
  Show.Int(i MOD 13);  (* prints 0 *)
  Show.Int(i DIV 1);  (* prints -13 *)
  Show.Int(i MOD 1)  (* prints 0 *)
END DivisionRoundsDown.
