(* A list of extended records that get messages through procedure variables. *)
MODULE Shapes;
  IMPORT Texts, Oberon;

  CONST
    Count = 300;
    Rounds = 100;

  TYPE
    Message = RECORD END;
    Shift = RECORD (Message) dx, dy: INTEGER END;
    Hit = RECORD (Message) x, y, count: INTEGER END;

    Shape = POINTER TO ShapeDesc;
    ShapeDesc = RECORD
      x, y: INTEGER;
      handle: PROCEDURE (shape: Shape; VAR message: Message);
      next: Shape
    END;
    Box = POINTER TO BoxDesc;
    BoxDesc = RECORD (ShapeDesc) width, height: INTEGER END;
    Diamond = POINTER TO DiamondDesc;
    DiamondDesc = RECORD (ShapeDesc) radius: INTEGER END;

  VAR
    seed: INTEGER;

  PROCEDURE Report(sum: INTEGER);
    VAR w: Texts.Writer;
  BEGIN
    Texts.OpenWriter(w);
    Texts.WriteString(w, "Shapes ");
    Texts.WriteInt(w, sum, 1);
    Texts.WriteLn(w);
    Texts.Append(Oberon.Log, w.buf)
  END Report;

  (* A pseudo-random number in 0 .. 65535. *)
  PROCEDURE Random(): INTEGER;
  BEGIN
    seed := (seed * 1021 + 24631) MOD 100000H
    RETURN seed DIV 16
  END Random;

  PROCEDURE HandleShape(shape: Shape; VAR message: Message);
  BEGIN
    IF message IS Shift THEN
      shape.x := (shape.x + message(Shift).dx) MOD 512;
      shape.y := (shape.y + message(Shift).dy) MOD 512
    END
  END HandleShape;

  PROCEDURE Contains(box: Box; x, y: INTEGER): BOOLEAN;
    RETURN (x >= box.x) & (x < box.x + box.width) & (y >= box.y) & (y < box.y + box.height)
  END Contains;

  PROCEDURE HandleBox(shape: Shape; VAR message: Message);
  BEGIN
    IF ~(message IS Hit) THEN
      HandleShape(shape, message)
    ELSIF Contains(shape(Box), message(Hit).x, message(Hit).y) THEN
      INC(message(Hit).count)
    END
  END HandleBox;

  PROCEDURE HandleDiamond(shape: Shape; VAR message: Message);
  BEGIN
    CASE message OF
      Hit:
        IF ABS(message.x - shape.x) + ABS(message.y - shape.y) <= shape(Diamond).radius THEN
          INC(message.count)
        END
    | Shift:
        HandleShape(shape, message)
    END
  END HandleDiamond;

  PROCEDURE NewShape(): Shape;
    VAR shape: Shape; box: Box; diamond: Diamond;
  BEGIN
    IF Random() < 30000 THEN
      NEW(box);
      box.width := Random() MOD 128;
      box.height := Random() MOD 128;
      box.handle := HandleBox;
      shape := box
    ELSE
      NEW(diamond);
      diamond.radius := Random() MOD 128;
      diamond.handle := HandleDiamond;
      shape := diamond
    END;
    shape.x := Random() MOD 512;
    shape.y := Random() MOD 512
    RETURN shape
  END NewShape;

  PROCEDURE Broadcast(shape: Shape; VAR message: Message);
  BEGIN
    WHILE shape # NIL DO
      shape.handle(shape, message);
      shape := shape.next
    END
  END Broadcast;

  PROCEDURE Run*;
    VAR first, shape: Shape; shift: Shift; hit: Hit; i: INTEGER;
  BEGIN
    seed := 12;
    first := NIL;
    FOR i := 1 TO Count DO
      shape := NewShape();
      shape.next := first;
      first := shape
    END;
    hit.count := 0;
    FOR i := 1 TO Rounds DO
      shift.dx := Random() MOD 16;
      shift.dy := Random() MOD 16;
      Broadcast(first, shift);
      hit.x := Random() MOD 512;
      hit.y := Random() MOD 512;
      Broadcast(first, hit)
    END;
    Report(hit.count)
  END Run;

END Shapes.
