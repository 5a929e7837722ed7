MODULE Twigs;
  IMPORT Roots;
  TYPE
    Twig* = POINTER TO TwigDesc;
    TwigDesc* = RECORD (Roots.StemDesc) END;

  PROCEDURE IsStem*(twig: Twig): BOOLEAN;
    RETURN Roots.IsStem(twig)
  END IsStem;
END Twigs.
