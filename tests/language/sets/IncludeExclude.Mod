(* INCL and EXCL do not mind whether the element is there. *)
MODULE IncludeExclude;
  IMPORT Show;
  VAR
    i: INTEGER;
    s: SET;
BEGIN
  s := {};
  i := 31;
  INCL(s, 1);
  INCL(s, i);
  INCL(s, 1);
  INCL(s, 20);
  Show.Set(s);  (* prints {1 20 31} *)
  EXCL(s, i);
  EXCL(s, 2);
  EXCL(s, 20);
  Show.Set(s)  (* prints {1} *)
END IncludeExclude.
