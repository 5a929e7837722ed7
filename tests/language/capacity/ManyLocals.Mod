(* More variables than registers stay alive across a call. *)
MODULE ManyLocals;
  IMPORT Show;

  PROCEDURE Next(n: INTEGER): INTEGER;
    RETURN n + 1
  END Next;

  PROCEDURE Sum(a: INTEGER): INTEGER;
    VAR b, c, d, e, f, g, h, i, j, k, l, m, n, o, p: INTEGER;
  BEGIN
    b := Next(a);
    c := Next(b);
    d := Next(c);
    e := Next(d);
    f := Next(e);
    g := Next(f);
    h := Next(g);
    i := Next(h);
    j := Next(i);
    k := Next(j);
    l := Next(k);
    m := Next(l);
    n := Next(m);
    o := Next(n);
    p := Next(o)
    RETURN a + b + c + d + e + f + g + h + i + j + k + l + m + n + o + p
  END Sum;

BEGIN
  Show.Int(Sum(1))  (* prints 136 *)
END ManyLocals.
