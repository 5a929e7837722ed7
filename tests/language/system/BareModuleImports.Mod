(* Code for the bare machine imports only SYSTEM. *)
MODULE* BareModuleImports;
  IMPORT Show;  (* error MODULE* *)
END BareModuleImports.
