(* Five hundred small frames fit the stack. *)
MODULE DeepRecursion;
  IMPORT Show;

  PROCEDURE Sum(n: INTEGER): INTEGER;
  BEGIN
    IF n > 0 THEN
      n := n + Sum(n - 1)
    END
    RETURN n
  END Sum;

BEGIN
  Show.Int(Sum(500))  (* prints 125250 *)
END DeepRecursion.
