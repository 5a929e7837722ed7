(* Elements may be larger than 64 KiB. *)
MODULE LargeElements;
  IMPORT SYSTEM, Show;
  VAR
    rows: ARRAY 2, 66000 OF CHAR;
    i: INTEGER;
BEGIN
  i := 1;
  rows[0, 65999] := "z";
  rows[i] := rows[0];
  Show.Char(rows[i, 65999]);  (* prints 'z' *)
  Show.Int(SYSTEM.ADR(rows[i]) - SYSTEM.ADR(rows))  (* prints 66000 *)
END LargeElements.
