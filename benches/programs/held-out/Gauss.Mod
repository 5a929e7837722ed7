(* Solves systems of linear equations in REAL by elimination with pivoting. *)
MODULE Gauss;
  IMPORT Texts, Oberon;

  CONST
    N = 30;
    Systems = 4;

  TYPE
    Row = ARRAY N + 1 OF REAL;  (* the last element is the right side *)
    Matrix = ARRAY N OF Row;

  VAR
    matrix: Matrix;
    seed: INTEGER;

  PROCEDURE Report(sum: INTEGER);
    VAR w: Texts.Writer;
  BEGIN
    Texts.OpenWriter(w);
    Texts.WriteString(w, "Gauss ");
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

  PROCEDURE Fill(VAR m: Matrix);
    VAR row, col: INTEGER;
  BEGIN
    FOR row := 0 TO N - 1 DO
      FOR col := 0 TO N DO
        m[row, col] := FLT(Random() DIV 256 - 128) / 16.0
      END
    END
  END Fill;

  PROCEDURE Pivot(VAR m: Matrix; col: INTEGER);
    VAR row, best: INTEGER; spare: Row;
  BEGIN
    best := col;
    FOR row := col + 1 TO N - 1 DO
      IF ABS(m[row, col]) > ABS(m[best, col]) THEN
        best := row
      END
    END;
    spare := m[col];
    m[col] := m[best];
    m[best] := spare
  END Pivot;

  PROCEDURE Solve(VAR m: Matrix; VAR x: ARRAY OF REAL);
    VAR row, col, k: INTEGER; factor, rest: REAL;
  BEGIN
    FOR col := 0 TO N - 1 DO
      Pivot(m, col);
      FOR row := col + 1 TO N - 1 DO
        factor := m[row, col] / m[col, col];
        FOR k := col TO N DO
          m[row, k] := m[row, k] - factor * m[col, k]
        END
      END
    END;
    FOR row := N - 1 TO 0 BY -1 DO
      rest := m[row, N];
      FOR k := row + 1 TO N - 1 DO
        rest := rest - m[row, k] * x[k]
      END;
      x[row] := rest / m[row, row]
    END
  END Solve;

  PROCEDURE Run*;
    VAR x: ARRAY N OF REAL; round, i, sum: INTEGER;
  BEGIN
    seed := 21;
    sum := 0;
    FOR round := 1 TO Systems DO
      Fill(matrix);
      Solve(matrix, x);
      FOR i := 0 TO N - 1 DO
        sum := (sum * 3 + FLOOR(x[i] * 256.0)) MOD 1000000H
      END
    END;
    Report(sum)
  END Run;

END Gauss.
