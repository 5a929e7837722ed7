(* Multiplying by a constant on either side. *)
MODULE ConstantFactors;
  IMPORT Show;
  VAR i: INTEGER;
BEGIN
  i := -7;
  Show.Int(i * 0);  (* prints 0 *)
  Show.Int(1 * i);  (* prints -7 *)
  Show.Int(i * (-1));  (* prints 7 *)
  Show.Int(8 * i);  (* prints -56 *)
  Show.Int(i * 10);  (* prints -70 *)
  Show.Int(i * 255);  (* prints -1785 *)
  Show.Int(i * 100000);  (* prints -700000 *)
  Show.Int(i * 80000000H)  (* prints -2147483648 *)
END ConstantFactors.
