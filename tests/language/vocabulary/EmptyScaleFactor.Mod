(* A scale factor has digits. *)
MODULE EmptyScaleFactor;
  VAR x: REAL;
BEGIN
  x := 1.0E  (* error malformed *)
END EmptyScaleFactor.
