(* INC and DEC with and without an amount. *)
MODULE IncDec;
  IMPORT Show;
  VAR i, j: INTEGER;
BEGIN
  i := 0;
  j := -3;
  INC(i);
  INC(i, 100000);
  DEC(i);
  Show.Int(i);  (* prints 100000 *)
  DEC(i, j);
  INC(i, 2 * j);
  Show.Int(i);  (* prints 99997 *)
  INC(i, i);
  Show.Int(i)  (* prints 199994 *)
END IncDec.
