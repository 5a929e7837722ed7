(* A string is no variable. *)
MODULE AsVarArgument;

  PROCEDURE Fill(VAR text: ARRAY OF CHAR);
  END Fill;

BEGIN
  Fill("abc")  (* error VAR *)
END AsVarArgument.
