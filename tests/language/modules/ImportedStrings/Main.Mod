(* String constants can be exported, and exported again. *)
MODULE Main;
  IMPORT Words, Relay, Show;
  CONST Own = "mine";
  VAR name: ARRAY 8 OF CHAR;
BEGIN
  Show.String(Own);  (* prints "mine" *)
  Show.String(Words.Hello);  (* prints "hello" *)
  Show.String(Words.Empty);  (* prints "" *)
  Show.String(Relay.Again);  (* prints "wide world" *)
  name := Words.Hello;
  Show.Bool(name = Words.Hello)  (* prints TRUE *)
END Main.
