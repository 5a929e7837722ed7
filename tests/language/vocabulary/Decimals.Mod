(* Leading zeros mean nothing. *)
MODULE Decimals;
  IMPORT Show;
BEGIN
  Show.Int(0);  (* prints 0 *)
  Show.Int(010);  (* prints 10 *)
  Show.Int(65535);  (* prints 65535 *)
  Show.Int(65536);  (* prints 65536 *)
  Show.Int(-65537);  (* prints -65537 *)
  Show.Int(2147483647)  (* prints 2147483647 *)
END Decimals.
