(* The result of a call takes no selector. *)
MODULE SelectorOnCall;
  TYPE
    Shape = POINTER TO ShapeDesc;
    ShapeDesc = RECORD id: INTEGER END;
  VAR i: INTEGER;

  PROCEDURE Get(): Shape;
    RETURN NIL
  END Get;

BEGIN
  i := Get().id  (* error call *)
END SelectorOnCall.
