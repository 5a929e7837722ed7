(* Imported constants and types serve as labels. *)
MODULE Main;
  IMPORT Tokens, Show;
  VAR
    token: Tokens.Token;
    number: Tokens.Number;
BEGIN
  NEW(number);
  number.value := 2;
  token := number;
  CASE token OF
    Tokens.Number:
      CASE token.value OF
        Tokens.Plus: Show.Int(1)
      | Tokens.Minus: Show.Int(-1)  (* prints -1 *)
      END
  END
END Main.
