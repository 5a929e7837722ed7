(* A literal halfway between two REALs goes to the even one, and any later digit breaks the tie. *)
MODULE LiteralTies;
  IMPORT Show;
BEGIN
  Show.Real(16777217.0);  (* prints 4B800000R *)
  Show.Real(16777219.0);  (* prints 4B800002R *)
  Show.Real(16777217.000000000001)  (* prints 4B800001R *)
END LiteralTies.
