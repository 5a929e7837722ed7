(* A decimal literal becomes the nearest REAL. *)
MODULE LiteralsRound;
  IMPORT Show;
BEGIN
  Show.Real(0.1);  (* prints 3DCCCCCDR *)
  Show.Real(0.3);  (* prints 3E99999AR *)
  Show.Real(3.14159265);  (* prints 40490FDBR *)
  Show.Real(2.718281828459045235360287);  (* prints 402DF854R *)
  Show.Real(1.0E10);  (* prints 501502F9R *)
  Show.Real(1.0E-10)  (* prints 2EDBE6FFR *)
END LiteralsRound.
