(* A function cannot return an array. *)
MODULE ArrayResult;
  TYPE Name = ARRAY 8 OF CHAR;
  VAR name: Name;

  PROCEDURE Get(): Name;  (* error array *)
    RETURN name
  END Get;
END ArrayResult.
