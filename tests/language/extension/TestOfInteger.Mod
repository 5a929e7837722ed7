(* Only pointers and records are tested. *)
MODULE TestOfInteger;
  VAR
    i: INTEGER;
    ok: BOOLEAN;
BEGIN
  ok := i IS INTEGER  (* error pointer *)
END TestOfInteger.
