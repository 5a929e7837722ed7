(* Labels may be characters. *)
MODULE Characters;
  IMPORT Show;
  VAR
    i, n: INTEGER;
    name: ARRAY 8 OF CHAR;
BEGIN
  name := "a Z9";
  name[4] := 0FFX;
  FOR i := 0 TO 4 DO
    CASE name[i] OF
      "a" .. "z", "A" .. "Z": n := 1
    | "0" .. "9": n := 2
    | 0X .. " ": n := 3
    | 80X .. 0FFX: n := 4
    END;
    Show.Int(n)  (* prints 1, 3, 1, 2, 4 *)
  END
END Characters.
