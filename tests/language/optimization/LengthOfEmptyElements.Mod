(* An array of elements that take no memory can be longer than any memory. *)
MODULE LengthOfEmptyElements;
  IMPORT Show;
  TYPE Nothing = RECORD END;
  VAR many: ARRAY 70000000H OF Nothing; isHuge: PROCEDURE (VAR a: ARRAY OF Nothing): BOOLEAN;

  PROCEDURE IsHuge(VAR a: ARRAY OF Nothing): BOOLEAN;
  BEGIN
    a[1] := a[0]
    RETURN LEN(a) > 60000000H
  END IsHuge;

BEGIN
  isHuge := IsHuge;
  Show.Int(ORD(isHuge(many)))  (* prints 1 *)
END LengthOfEmptyElements.
