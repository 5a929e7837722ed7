(* An array passed by value is read-only. *)
MODULE ValueArrayElement;

  PROCEDURE Clear(text: ARRAY OF CHAR);
  BEGIN
    text[0] := 0X  (* error read-only *)
  END Clear;
END ValueArrayElement.
