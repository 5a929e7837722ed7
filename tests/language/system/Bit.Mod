(* BIT tests a bit in memory. *)
MODULE Bit;
  IMPORT SYSTEM, Show;
  VAR
    n: INTEGER;
    s: SET;
BEGIN
  s := {0, 31};
  n := 30;
  Show.Bool(SYSTEM.BIT(SYSTEM.ADR(s), 0));  (* prints TRUE *)
  Show.Bool(SYSTEM.BIT(SYSTEM.ADR(s), n));  (* prints FALSE *)
  Show.Bool(SYSTEM.BIT(SYSTEM.ADR(s), n + 1))  (* prints TRUE *)
END Bit.
