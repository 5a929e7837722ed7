(* Indices run from 0 to the length less one. *)
MODULE Elements;
  IMPORT Show;
  VAR
    i: INTEGER;
    a: ARRAY 4 OF INTEGER;
BEGIN
  FOR i := 0 TO LEN(a) - 1 DO
    a[i] := i * i
  END;
  Show.Int(a[0]);  (* prints 0 *)
  Show.Int(a[3]);  (* prints 9 *)
  Show.Int(a[a[1] + 1])  (* prints 4 *)
END Elements.
