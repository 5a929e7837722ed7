(* Two VAR parameters may be one variable. *)
MODULE TwoVarParameters;
  IMPORT Show;
  VAR i: INTEGER;

  PROCEDURE Run(VAR first, second: INTEGER);
  BEGIN
    first := 1;
    second := 2;
    Show.Int(first)  (* prints 2 *)
  END Run;

BEGIN
  Run(i, i)
END TwoVarParameters.
