(* CHR keeps eight bits, also inside an expression. *)
MODULE ChrTruncates;
  IMPORT Show;
  VAR i: INTEGER;
BEGIN
  i := 300;
  Show.Int(ORD(CHR(i)));  (* prints 44 *)
  Show.Bool(CHR(i) = ",");  (* prints TRUE *)
  Show.Int(ORD(CHR(300)));  (* prints 44 *)
  Show.Int(ORD(CHR(-i)))  (* prints 212 *)
END ChrTruncates.
