(* MOD by a power of two that needs more than 16 bits. *)
MODULE WideModulus;
  IMPORT Show;
  VAR i: INTEGER;
BEGIN
  i := -1;
  Show.Int(i MOD 10000H);  (* prints 65535 *)
  Show.Int(i MOD 20000H);  (* prints 131071 *)
  Show.Int(i MOD 40000000H)  (* prints 1073741823 *)
END WideModulus.
