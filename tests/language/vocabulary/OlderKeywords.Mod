(* The keywords that Oberon-07 dropped are ordinary names. *)
MODULE OlderKeywords;
  IMPORT Show;
  VAR LOOP, EXIT, WITH: INTEGER;
BEGIN
  LOOP := 1;
  EXIT := 2;
  WITH := LOOP + EXIT;
  Show.Int(WITH)  (* prints 3 *)
END OlderKeywords.
