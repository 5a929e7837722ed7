(* The loop sees what a procedure does to a global control variable. *)
MODULE ForChangedByCallee;
  IMPORT Show;
  VAR i: INTEGER;

  PROCEDURE Skip;
  BEGIN
    INC(i)
  END Skip;

BEGIN
  FOR i := 0 TO 4 DO
    Show.Int(i);  (* prints 0, 2, 4 *)
    Skip
  END
END ForChangedByCallee.
