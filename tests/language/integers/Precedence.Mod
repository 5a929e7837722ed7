(* Multiplication binds tighter than addition, and equals associate to the left. *)
MODULE Precedence;
  IMPORT Show;
  VAR i, j, k: INTEGER;
BEGIN
  i := 20;
  j := 4;
  k := 2;
  Show.Int(i + j * k);  (* prints 28 *)
  Show.Int((i + j) * k);  (* prints 48 *)
  Show.Int(i - j - k);  (* prints 14 *)
  Show.Int(i DIV j * k);  (* prints 10 *)
  Show.Int(i DIV j DIV k);  (* prints 2 *)
  Show.Int(i * k MOD 7);  (* prints 5 *)
  Show.Int(-i + j)  (* prints -16 *)
END Precedence.
