(* There are no forward declarations. *)
MODULE ForwardDeclaration;
  PROCEDURE ^ Later;  (* error forward *)
  PROCEDURE Later; END Later;
END ForwardDeclaration.
