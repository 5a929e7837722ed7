(* A module may be imported after one whose interface mentions it. *)
MODULE Main;
  IMPORT Origin, Points, Show;
  VAR point: Points.Point;
BEGIN
  point := Origin.point;
  Show.Int(point.x)  (* prints 4 *)
END Main.
