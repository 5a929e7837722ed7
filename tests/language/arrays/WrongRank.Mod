(* An argument has as many dimensions as its open array. *)
MODULE WrongRank;
  VAR a: ARRAY 4 OF INTEGER;

  PROCEDURE Run(matrix: ARRAY OF ARRAY OF INTEGER);
  END Run;

BEGIN
  Run(a)  (* error ARRAY OF ARRAY *)
END WrongRank.
