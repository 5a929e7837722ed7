(* ORD of characters, truth values and sets. *)
MODULE Ord;
  IMPORT Show;
  VAR
    ok: BOOLEAN;
    ch: CHAR;
    s: SET;
BEGIN
  ch := "A";
  ok := TRUE;
  s := {0, 3, 31};
  Show.Int(ORD(ch));  (* prints 65 *)
  Show.Int(ORD(ok));  (* prints 1 *)
  Show.Int(ORD(~ok));  (* prints 0 *)
  Show.Int(ORD(s))  (* prints -2147483639 *)
END Ord.
