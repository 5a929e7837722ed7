(* Deep extension works across modules. *)
MODULE Main;
  IMPORT Levels, Show;
  TYPE
    R6 = RECORD (Levels.R5) END;
    Side5 = RECORD (Levels.R4) END;
  VAR
    r6: R6;
    side: Side5;

  PROCEDURE IsFive(VAR r: Levels.R0): BOOLEAN;
    RETURN r IS Levels.R5
  END IsFive;

BEGIN
  Show.Int(Levels.Depth(r6));  (* prints 5 *)
  Show.Int(Levels.Depth(side));  (* prints 4 *)
  Show.Bool(IsFive(r6));  (* prints TRUE *)
  Show.Bool(IsFive(side))  (* prints FALSE *)
END Main.
