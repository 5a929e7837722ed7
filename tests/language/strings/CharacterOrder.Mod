(* Characters order by their codes, which are not signed. *)
MODULE CharacterOrder;
  IMPORT Show;
  VAR ch: CHAR;
BEGIN
  ch := 0E9X;
  Show.Bool(ch > "z");  (* prints TRUE *)
  Show.Bool("A" < ch);  (* prints TRUE *)
  ch := "a";
  Show.Bool(ch = 61X);  (* prints TRUE *)
  Show.Bool(ch <= "A")  (* prints FALSE *)
END CharacterOrder.
