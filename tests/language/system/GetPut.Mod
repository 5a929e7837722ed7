(* GET and PUT move a byte or a word, as the type says. *)
MODULE GetPut;
  IMPORT SYSTEM, Show;
  VAR
    i: INTEGER;
    byte: BYTE;
    s: SET;
BEGIN
  SYSTEM.PUT(SYSTEM.ADR(i), 01020304H);
  SYSTEM.GET(SYSTEM.ADR(i) + 1, byte);
  Show.Int(byte);  (* prints 3 *)
  SYSTEM.PUT(SYSTEM.ADR(i) + 3, 0X);
  Show.Bool(i = 020304H);  (* prints TRUE *)
  SYSTEM.GET(SYSTEM.ADR(i), s);
  Show.Set(s)  (* prints {2 8 9 17} *)
END GetPut.
