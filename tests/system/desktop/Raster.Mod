(** Makes one call of Display with the arguments that the host has stored. *)
MODULE Raster;
  IMPORT SYSTEM, Display;

  VAR
    arguments*: ARRAY 9 OF INTEGER;
    pattern*: ARRAY 128 OF BYTE;

  PROCEDURE Call(operation, color, mode, x, y, w, h, toX, toY: INTEGER);
  BEGIN
    CASE operation OF
      0: Display.Dot(color, x, y, mode)
    | 1: Display.ReplConst(color, x, y, w, h, mode)
    | 2: Display.CopyPattern(color, SYSTEM.ADR(pattern), x, y, mode)
    | 3: Display.ReplPattern(color, SYSTEM.ADR(pattern), x, y, w, h, mode)
    | 4, 5: Display.CopyBlock(x, y, w, h, toX, toY, mode)
    END
  END Call;

  PROCEDURE Draw*;
  BEGIN
    Call(arguments[0], arguments[1], arguments[2], arguments[3], arguments[4],
      arguments[5], arguments[6], arguments[7], arguments[8])
  END Draw;

END Raster.
