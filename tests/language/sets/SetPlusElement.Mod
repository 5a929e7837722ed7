(* A set and an integer are not added. *)
MODULE SetPlusElement;
  VAR s: SET;
BEGIN
  s := s + 1  (* error {x} *)
END SetPlusElement.
