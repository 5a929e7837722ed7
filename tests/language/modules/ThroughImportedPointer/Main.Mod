(* What an imported pointer points to can be changed. *)
MODULE Main;
  IMPORT Store, Show;
BEGIN
  Store.item.value := 3;
  INC(Store.item.value);
  Show.Int(Store.Value())  (* prints 4 *)
END Main.
