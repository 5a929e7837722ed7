(* A function field that is NIL cannot be called. *)
MODULE NilMethod;
  VAR
    object: POINTER TO RECORD size: PROCEDURE (scale: INTEGER): INTEGER END;
    n: INTEGER;
BEGIN
  NEW(object);
  n := object.size(2)  (* trap 5 *)
END NilMethod.
