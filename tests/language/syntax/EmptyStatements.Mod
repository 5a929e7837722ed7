(* A statement may be empty wherever one is allowed. *)
MODULE EmptyStatements;
  IMPORT Show;
  PROCEDURE Nothing; BEGIN END Nothing;
BEGIN
  ;;
  IF TRUE THEN ELSE ; END;
  WHILE FALSE DO END;
  REPEAT UNTIL TRUE;
  Nothing;
  Show.Int(1);  (* prints 1 *)
END EmptyStatements.
