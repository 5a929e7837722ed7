(* A local procedure can call the one around it. *)
MODULE RecursionThroughNested;
  IMPORT Show;

  PROCEDURE Even(n: INTEGER): BOOLEAN;
    PROCEDURE Odd(n: INTEGER): BOOLEAN;
      RETURN (n # 0) & Even(n - 1)
    END Odd;
    RETURN (n = 0) OR Odd(n - 1)
  END Even;

BEGIN
  Show.Bool(Even(10));  (* prints TRUE *)
  Show.Bool(Even(7))  (* prints FALSE *)
END RecursionThroughNested.
