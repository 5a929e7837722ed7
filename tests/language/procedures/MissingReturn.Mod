(* A function ends with RETURN. *)
MODULE MissingReturn;

  PROCEDURE One(): INTEGER;
  END One;  (* error RETURN *)
END MissingReturn.
