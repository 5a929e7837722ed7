(* GET fills a scalar. *)
MODULE GetIntoArray;
  IMPORT SYSTEM;
  VAR a: ARRAY 4 OF INTEGER;
BEGIN
  SYSTEM.GET(0, a)  (* error ARRAY *)
END GetIntoArray.
