(* A string can be passed for a fixed array that has room for it. *)
MODULE FixedParameter;
  IMPORT Show;
  TYPE Name = ARRAY 16 OF CHAR;
  VAR kept: Name;

  PROCEDURE Keep(name: Name);
  BEGIN
    Show.Int(LEN(name));  (* prints 16 *)
    kept := name
  END Keep;

BEGIN
  Keep("Ada");
  Show.String(kept)  (* prints "Ada" *)
END FixedParameter.
