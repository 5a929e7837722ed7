(* A name holds letters and digits only. *)
MODULE Underscore;
  VAR line_count: INTEGER;  (* error _ *)
END Underscore.
