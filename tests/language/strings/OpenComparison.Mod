(* Open arrays compare as strings. *)
MODULE OpenComparison;
  IMPORT Show;

  PROCEDURE Before(left, right: ARRAY OF CHAR): BOOLEAN;
    RETURN left < right
  END Before;

BEGIN
  Show.Bool(Before("apple", "apples"));  (* prints TRUE *)
  Show.Bool(Before("pear", "peach"));  (* prints FALSE *)
  Show.Bool(Before("", ""))  (* prints FALSE *)
END OpenComparison.
