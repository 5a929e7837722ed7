(* Strings compare character by character, and a prefix comes first. *)
MODULE Comparison;
  IMPORT Show;
  VAR name, word: ARRAY 8 OF CHAR;
BEGIN
  name := "abc";
  word := "abd";
  Show.Bool(name < word);  (* prints TRUE *)
  Show.Bool(name >= word);  (* prints FALSE *)
  Show.Bool(name = "abc");  (* prints TRUE *)
  Show.Bool(name # "abcd");  (* prints TRUE *)
  Show.Bool(name > "ab");  (* prints TRUE *)
  Show.Bool("b" > name);  (* prints TRUE *)
  Show.Bool("" < name);  (* prints TRUE *)
  Show.Bool(name <= "abc")  (* prints TRUE *)
END Comparison.
