MODULE Divide;

  PROCEDURE Quotient*(x, y: INTEGER): INTEGER;
    RETURN x DIV y  (* trap 6 *)
  END Quotient;
END Divide.
