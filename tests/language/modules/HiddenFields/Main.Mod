(* Hidden fields keep their room, are copied, and leave their names free. *)
MODULE Main;
  IMPORT Boxes, Show;
  TYPE Crate = RECORD (Boxes.Box) secret: INTEGER END;
  VAR
    crate: Crate;
    box: Boxes.Box;
BEGIN
  Boxes.Hide(crate, 1);
  crate.secret := 2;
  box := crate;
  Show.Int(Boxes.Secret(box));  (* prints 1 *)
  Show.Int(crate.secret)  (* prints 2 *)
END Main.
