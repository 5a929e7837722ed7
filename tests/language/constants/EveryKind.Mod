(* A constant may have any basic type, or be a string or NIL. *)
MODULE EveryKind;
  IMPORT Show;
  CONST
    N = 100;
    Half = 0.5;
    Yes = TRUE;
    Letter = "x";
    Odd = {1, 3};
    Title = "Oberon";
    Nothing = NIL;
  TYPE
    Shape = POINTER TO ShapeDesc;
    ShapeDesc = RECORD id: INTEGER END;
  VAR shape: Shape;
BEGIN
  Show.Int(N);  (* prints 100 *)
  Show.Real(Half);  (* prints 3F000000R *)
  Show.Bool(Yes);  (* prints TRUE *)
  Show.Char(Letter);  (* prints 'x' *)
  Show.Set(Odd);  (* prints {1 3} *)
  Show.String(Title);  (* prints "Oberon" *)
  shape := Nothing;
  Show.Bool(shape = NIL)  (* prints TRUE *)
END EveryKind.
