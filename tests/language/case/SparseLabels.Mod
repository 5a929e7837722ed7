(* Labels may lie anywhere in the range of INTEGER. *)
MODULE SparseLabels;
  IMPORT Show;
  CONST Least = 80000000H;

  PROCEDURE Kind(n: INTEGER): INTEGER;
  BEGIN
    CASE n OF
      Least: n := 1
    | 7: n := 2
    | 100000 .. 2000000000: n := 3
    | 7FFFFFFFH: n := 4
    END
    RETURN n
  END Kind;

BEGIN
  Show.Int(Kind(Least));  (* prints 1 *)
  Show.Int(Kind(7));  (* prints 2 *)
  Show.Int(Kind(2000000000));  (* prints 3 *)
  Show.Int(Kind(7FFFFFFFH))  (* prints 4 *)
END SparseLabels.
