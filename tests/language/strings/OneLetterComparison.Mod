(* A character constant compared with an array is a string. *)
MODULE OneLetterComparison;
  IMPORT Show;
  VAR name: ARRAY 8 OF CHAR;
BEGIN
  name := "A";
  Show.Bool(name = "A");  (* prints TRUE *)
  Show.Bool(name = 41X);  (* prints TRUE *)
  name := 0X;
  Show.Bool(name = "")  (* prints TRUE *)
END OneLetterComparison.
