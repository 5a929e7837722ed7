(* A procedure variable holds a procedure or NIL. *)
MODULE Variable;
  IMPORT Show;
  VAR change: PROCEDURE (n: INTEGER): INTEGER;

  PROCEDURE Power(value: INTEGER): INTEGER;
    RETURN value * value
  END Power;

  PROCEDURE Negate(value: INTEGER): INTEGER;
    RETURN -value
  END Negate;

BEGIN
  change := Power;
  Show.Int(change(5));  (* prints 25 *)
  Show.Bool(change = Power);  (* prints TRUE *)
  Show.Bool(change = Negate);  (* prints FALSE *)
  change := NIL;
  Show.Bool(change = NIL)  (* prints TRUE *)
END Variable.
