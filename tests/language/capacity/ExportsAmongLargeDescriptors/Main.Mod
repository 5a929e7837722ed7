(* Exports work although a descriptor with many pointers takes more than 64 KiB. *)
MODULE Main;
  IMPORT Hidden, Shown, Show;
BEGIN
  Show.Int(Hidden.count);  (* prints 3 *)
  Show.Int(Hidden.block[16999]);  (* prints 4 *)
  Show.Int(ORD(Shown.leaf IS Shown.Leaf));  (* prints 1 *)
  Show.Int(ORD(Shown.leaf IS Shown.Table))  (* prints 0 *)
END Main.
