(* Shortest paths across a grid of costs, with a binary heap of records. *)
MODULE Paths;
  IMPORT Texts, Oberon;

  CONST
    Side = 60;
    Starts = 3;
    Far = 1000000;

  TYPE
    Visit = RECORD x, y, distance: INTEGER END;
    Queue = RECORD
      size: INTEGER;
      visits: ARRAY Side * Side OF Visit
    END;

  VAR
    cost: ARRAY Side, Side OF BYTE;
    distance: ARRAY Side, Side OF INTEGER;
    queue: Queue;
    seed: INTEGER;

  PROCEDURE Report(sum: INTEGER);
    VAR w: Texts.Writer;
  BEGIN
    Texts.OpenWriter(w);
    Texts.WriteString(w, "Paths ");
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

  PROCEDURE Put(VAR q: Queue; visit: Visit);
    VAR at: INTEGER;
  BEGIN
    at := q.size;
    INC(q.size);
    WHILE (at > 0) & (q.visits[(at - 1) DIV 2].distance > visit.distance) DO
      q.visits[at] := q.visits[(at - 1) DIV 2];
      at := (at - 1) DIV 2
    END;
    q.visits[at] := visit
  END Put;

  PROCEDURE Take(VAR q: Queue; VAR nearest: Visit);
    VAR at, child: INTEGER; last: Visit;
  BEGIN
    nearest := q.visits[0];
    DEC(q.size);
    last := q.visits[q.size];
    at := 0;
    child := 1;
    WHILE child < q.size DO
      IF (child + 1 < q.size) & (q.visits[child + 1].distance < q.visits[child].distance) THEN
        INC(child)
      END;
      IF q.visits[child].distance < last.distance THEN
        q.visits[at] := q.visits[child];
        at := child;
        child := 2 * at + 1
      ELSE
        child := q.size
      END
    END;
    q.visits[at] := last
  END Take;

  PROCEDURE Reach(x, y, before: INTEGER);
    VAR visit: Visit;
  BEGIN
    IF (x >= 0) & (x < Side) & (y >= 0) & (y < Side) & (before + cost[x, y] < distance[x, y]) THEN
      visit.x := x;
      visit.y := y;
      visit.distance := before + cost[x, y];
      distance[x, y] := visit.distance;
      Put(queue, visit)
    END
  END Reach;

  PROCEDURE Explore(startX, startY: INTEGER);
    VAR x, y: INTEGER; visit: Visit;
  BEGIN
    FOR x := 0 TO Side - 1 DO
      FOR y := 0 TO Side - 1 DO
        distance[x, y] := Far
      END
    END;
    queue.size := 0;
    Reach(startX, startY, 0);
    WHILE queue.size > 0 DO
      Take(queue, visit);
      Reach(visit.x - 1, visit.y, visit.distance);
      Reach(visit.x + 1, visit.y, visit.distance);
      Reach(visit.x, visit.y - 1, visit.distance);
      Reach(visit.x, visit.y + 1, visit.distance)
    END
  END Explore;

  PROCEDURE Run*;
    VAR x, y, sum: INTEGER;
  BEGIN
    seed := 23;
    FOR x := 0 TO Side - 1 DO
      FOR y := 0 TO Side - 1 DO
        cost[x, y] := Random() DIV 1024 + 1
      END
    END;
    sum := 0;
    FOR x := 1 TO Starts DO
      Explore(Random() MOD Side, Random() MOD Side);
      FOR y := 0 TO Side - 1 DO
        sum := (sum * 3 + distance[y, y]) MOD 1000000H
      END
    END;
    Report(sum)
  END Run;

END Paths.
