MODULE Boxes;
  TYPE Box* = RECORD shown*: INTEGER; secret: INTEGER END;

  PROCEDURE Hide*(VAR box: Box; n: INTEGER);
  BEGIN
    box.secret := n
  END Hide;

  PROCEDURE Secret*(box: Box): INTEGER;
    RETURN box.secret
  END Secret;
END Boxes.
