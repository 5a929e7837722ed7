(* Division is right at both ends of the range. *)
MODULE DivisionExtremes;
  IMPORT Show;
  VAR i, j: INTEGER;
BEGIN
  i := 80000000H;
  j := 7FFFFFFFH;
  Show.Int(i DIV j);  (* prints -2 *)
  Show.Int(i MOD j);  (* prints 2147483646 *)
  Show.Int(i DIV 10);  (* prints -214748365 *)
  Show.Int(i MOD 10);  (* prints 2 *)
  Show.Int(j DIV 10);  (* prints 214748364 *)
  Show.Int(j MOD 10);  (* prints 7 *)
  Show.Int(i DIV 40000000H)  (* prints -2 *)
END DivisionExtremes.
