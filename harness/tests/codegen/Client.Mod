(* Uses all that Library offers, and is called back by it. *)
MODULE Client;
  IMPORT Texts, Oberon, Library;
  TYPE CubeDesc = RECORD (Library.BoxDesc) END;
  VAR writer: Texts.Writer;

  PROCEDURE Show(x: INTEGER);
  BEGIN
    Texts.Write(writer, " ");
    Texts.WriteInt(writer, x, 1)
  END Show;

  PROCEDURE Double(x: INTEGER): INTEGER;
  BEGIN
    RETURN 2 * x
  END Double;

  PROCEDURE Run*;
    VAR
      x: INTEGER;
      shape: Library.ShapeDesc;
      box: Library.BoxDesc;
      cube: CubeDesc;
      made: Library.Shape;
  BEGIN
    Texts.OpenWriter(writer);
    Show(11 + Library.Sum(1, 2, 3, 4, 5, 6, 7, 8, 9, 10));
    x := 6;
    Library.Increment(x);
    Show(x);
    Show(Library.Measure("code!"));
    Show(Library.Apply(Double, 21));
    box.depth := 2;
    cube.depth := 3;
    Show(Library.Level(shape));
    Show(Library.Level(box));
    Show(Library.Level(cube));
    Show(Library.Apply(Library.Square, 5));
    (* Stock code tests the flags that the callee left, in place of the divisor. *)
    x := 56;
    Show(x DIV Library.Square(2));
    made := Library.NewBox(9);
    Show(made(Library.Box).depth);
    x := 2;
    Show(Library.table[x]);
    Show(Library.count);
    Texts.WriteLn(writer);
    Texts.Append(Oberon.Log, writer.buf)
  END Run;
END Client.
