(* A pointer may have an imported record as its base. *)
MODULE Main;
  IMPORT Points, Show;
  VAR
    flat: POINTER TO Points.Point;
    solid: POINTER TO Points.Point3;
BEGIN
  NEW(flat);
  NEW(solid);
  Show.Bool(Points.IsSolid(flat^));  (* prints FALSE *)
  Show.Bool(Points.IsSolid(solid^))  (* prints TRUE *)
END Main.
