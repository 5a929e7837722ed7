(* A function's heading has parentheses. *)
MODULE ResultWithoutParentheses;

  PROCEDURE One: INTEGER;  (* error ( *)
    RETURN 1
  END One;
END ResultWithoutParentheses.
