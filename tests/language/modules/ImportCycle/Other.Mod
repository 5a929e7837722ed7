MODULE Other;
  IMPORT Main;  (* error cycle *)
END Other.
