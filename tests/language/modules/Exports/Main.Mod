(* Constants, types, variables and procedures can be exported. *)
MODULE Main;
  IMPORT Counter, Show;
  CONST Double = 2 * Counter.Step;
  VAR
    before: Counter.Count;
    action: PROCEDURE;
BEGIN
  before := Counter.count;
  Counter.Advance;
  Show.Int(Counter.count - before);  (* prints 5 *)
  Show.Int(Double);  (* prints 10 *)
  Show.Real(Counter.Half);  (* prints 3F000000R *)
  Show.Char(Counter.Letter);  (* prints 'c' *)
  Show.Set(Counter.Bits);  (* prints {1 31} *)
  Show.Bool(Counter.Yes);  (* prints TRUE *)
  action := Counter.Nothing;
  Show.Bool(action = NIL)  (* prints TRUE *)
END Main.
