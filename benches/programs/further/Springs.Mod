(* Masses joined by springs, moved in small steps: REAL arithmetic on records. *)
MODULE Springs;
  IMPORT Texts, Oberon;

  CONST
    Masses = 24;
    Steps = 400;
    Interval = 0.015625;
    Stiffness = 2.5;

  TYPE
    Vector = RECORD x, y: REAL END;
    Mass = RECORD
      place, speed, force: Vector;
      lightness: REAL
    END;

  VAR
    masses: ARRAY Masses OF Mass;
    seed: INTEGER;

  PROCEDURE Report(sum: INTEGER);
    VAR w: Texts.Writer;
  BEGIN
    Texts.OpenWriter(w);
    Texts.WriteString(w, "Springs ");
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

  PROCEDURE AddScaled(VAR sum: Vector; v: Vector; factor: REAL);
  BEGIN
    sum.x := sum.x + v.x * factor;
    sum.y := sum.y + v.y * factor
  END AddScaled;

  PROCEDURE Pull(VAR a, b: Mass);
    VAR gap: Vector;
  BEGIN
    gap.x := b.place.x - a.place.x;
    gap.y := b.place.y - a.place.y;
    AddScaled(a.force, gap, Stiffness);
    AddScaled(b.force, gap, -Stiffness)
  END Pull;

  PROCEDURE Move(VAR mass: Mass);
  BEGIN
    AddScaled(mass.speed, mass.force, mass.lightness * Interval);
    AddScaled(mass.place, mass.speed, Interval);
    IF mass.place.y < 0.0 THEN
      mass.place.y := -mass.place.y;
      mass.speed.y := ABS(mass.speed.y)
    END
  END Move;

  PROCEDURE Step;
    VAR i: INTEGER;
  BEGIN
    FOR i := 0 TO Masses - 1 DO
      masses[i].force.x := 0.0;
      masses[i].force.y := -0.5
    END;
    FOR i := 1 TO Masses - 1 DO
      Pull(masses[i - 1], masses[i])
    END;
    FOR i := 0 TO Masses - 1 DO
      Move(masses[i])
    END
  END Step;

  PROCEDURE Run*;
    VAR i, sum: INTEGER;
  BEGIN
    seed := 11;
    FOR i := 0 TO Masses - 1 DO
      masses[i].place.x := FLT(Random() MOD 100);
      masses[i].place.y := FLT(Random() MOD 50);
      masses[i].speed.x := 0.0;
      masses[i].speed.y := 0.0;
      masses[i].lightness := 1.0 / FLT(Random() MOD 4 + 1)
    END;
    FOR i := 1 TO Steps DO
      Step
    END;
    sum := 0;
    FOR i := 0 TO Masses - 1 DO
      sum := (sum * 3 + FLOOR(64.0 * (masses[i].place.x + masses[i].place.y))) MOD 1000000H
    END;
    Report(sum)
  END Run;

END Springs.
