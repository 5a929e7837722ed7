(* A VAR argument is a variable. *)
MODULE ExpressionForVar;
  VAR i: INTEGER;

  PROCEDURE Read(VAR n: INTEGER);
  END Read;

BEGIN
  Read(i + 1)  (* error VAR *)
END ExpressionForVar.
