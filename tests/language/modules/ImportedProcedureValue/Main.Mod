(* Procedures cross modules as values, in both directions. *)
MODULE Main;
  IMPORT Maths, Show;
  VAR offset: INTEGER;

  PROCEDURE Shift(n: INTEGER): INTEGER;
    RETURN n + offset
  END Shift;

BEGIN
  offset := 100;
  Show.Int(Maths.Apply(Maths.Double, 4));  (* prints 8 *)
  Show.Int(Maths.Apply(Shift, 4) + offset);  (* prints 204 *)
  Show.Int(Maths.chosen(5));  (* prints 10 *)
  Show.Bool(Maths.chosen = Maths.Double)  (* prints TRUE *)
END Main.
