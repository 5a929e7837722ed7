(* A record without fields can be assigned and extended. *)
MODULE EmptyRecord;
  IMPORT Show;
  TYPE
    Empty = RECORD END;
    Full = RECORD (Empty) n: INTEGER END;
  VAR
    first, second: Empty;
    full: Full;
BEGIN
  full.n := 1;
  first := full;
  second := first;
  Show.Int(full.n)  (* prints 1 *)
END EmptyRecord.
