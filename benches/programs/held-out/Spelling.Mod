(* Finds the nearest of some words by edit distance, after a test on sets of letters. *)
MODULE Spelling;
  IMPORT Texts, Oberon;

  CONST
    Words = 60;
    Queries = 20;
    MaxLength = 15;

  TYPE
    Word = RECORD
      text: ARRAY MaxLength + 1 OF CHAR;
      letters: SET
    END;

  VAR
    words: ARRAY Words OF Word;
    seed: INTEGER;

  PROCEDURE Report(sum: INTEGER);
    VAR w: Texts.Writer;
  BEGIN
    Texts.OpenWriter(w);
    Texts.WriteString(w, "Spelling ");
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

  PROCEDURE Invent(VAR word: Word);
    VAR i, length, letter: INTEGER;
  BEGIN
    length := Random() DIV 8192 + 5;
    word.letters := {};
    FOR i := 0 TO length - 1 DO
      letter := Random() DIV 2600;
      word.text[i] := CHR(ORD("a") + letter);
      INCL(word.letters, letter)
    END;
    word.text[length] := 0X
  END Invent;

  PROCEDURE Min(a, b: INTEGER): INTEGER;
  BEGIN
    IF b < a THEN
      a := b
    END
    RETURN a
  END Min;

  PROCEDURE Distance(a, b: ARRAY OF CHAR): INTEGER;
    VAR row: ARRAY MaxLength + 1 OF INTEGER; i, j, diagonal, best: INTEGER;
  BEGIN
    FOR j := 0 TO MaxLength DO
      row[j] := j
    END;
    i := 0;
    j := 0;
    WHILE a[i] # 0X DO
      diagonal := row[0];
      row[0] := i + 1;
      j := 0;
      WHILE b[j] # 0X DO
        IF a[i] # b[j] THEN
          INC(diagonal)
        END;
        best := Min(diagonal, Min(row[j], row[j + 1]) + 1);
        INC(j);
        diagonal := row[j];
        row[j] := best
      END;
      INC(i)
    END
    RETURN row[j]
  END Distance;

  PROCEDURE Nearest(query: Word): INTEGER;
    VAR i, nearest, least, distance: INTEGER;
  BEGIN
    nearest := -1;
    least := MaxLength + 1;
    FOR i := 0 TO Words - 1 DO
      IF words[i].letters * query.letters # {} THEN
        distance := Distance(query.text, words[i].text);
        IF distance < least THEN
          least := distance;
          nearest := i
        END
      END
    END
    RETURN nearest
  END Nearest;

  PROCEDURE Run*;
    VAR query: Word; i, sum: INTEGER;
  BEGIN
    seed := 24;
    FOR i := 0 TO Words - 1 DO
      Invent(words[i])
    END;
    sum := 0;
    FOR i := 1 TO Queries DO
      Invent(query);
      sum := (sum * 3 + Nearest(query)) MOD 1000000H
    END;
    Report(sum)
  END Run;

END Spelling.
