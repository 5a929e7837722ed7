(* The name after END repeats that of the module. *)
MODULE WrongModuleName;
END Another.  (* error WrongModuleName *)
