(* A record cannot be its own base. *)
MODULE ExtendsItself;
  TYPE Loop = RECORD (Loop) END;  (* error Loop *)
END ExtendsItself.
