(* Only global names can be exported. *)
MODULE LocalExport;

  PROCEDURE Run;
    VAR count*: INTEGER;  (* error export *)
  END Run;
END LocalExport.
