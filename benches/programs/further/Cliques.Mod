(* Counts the maximal cliques of random graphs whose rows are sets. *)
MODULE Cliques;
  IMPORT Texts, Oberon;

  CONST
    Vertices = 32;
    Graphs = 6;

  VAR
    neighbours: ARRAY Vertices OF SET;
    seed: INTEGER;

  PROCEDURE Report(sum: INTEGER);
    VAR w: Texts.Writer;
  BEGIN
    Texts.OpenWriter(w);
    Texts.WriteString(w, "Cliques ");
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

  PROCEDURE Connect;
    VAR a, b: INTEGER;
  BEGIN
    FOR a := 0 TO Vertices - 1 DO
      neighbours[a] := {};
      FOR b := 0 TO a - 1 DO
        IF Random() < 36000 THEN
          INCL(neighbours[a], b);
          INCL(neighbours[b], a)
        END
      END
    END
  END Connect;

  PROCEDURE Size(members: SET): INTEGER;
    VAR vertex, size: INTEGER;
  BEGIN
    size := 0;
    FOR vertex := 0 TO Vertices - 1 DO
      IF vertex IN members THEN
        INC(size)
      END
    END
    RETURN size
  END Size;

  (* Adds the size of each maximal clique that holds clique, some candidates and none of tried. *)
  PROCEDURE Extend(clique, candidates, tried: SET; VAR sum: INTEGER);
    VAR vertex: INTEGER;
  BEGIN
    IF candidates + tried = {} THEN
      INC(sum, Size(clique))
    END;
    vertex := 0;
    WHILE candidates # {} DO
      IF vertex IN candidates THEN
        Extend(clique + {vertex}, candidates * neighbours[vertex], tried * neighbours[vertex], sum);
        EXCL(candidates, vertex);
        INCL(tried, vertex)
      END;
      INC(vertex)
    END
  END Extend;

  PROCEDURE Run*;
    VAR i, sum: INTEGER;
  BEGIN
    seed := 13;
    sum := 0;
    FOR i := 1 TO Graphs DO
      Connect;
      Extend({}, {0 .. Vertices - 1}, {}, sum)
    END;
    Report(sum)
  END Run;

END Cliques.
