(* Procedure types with matching parameters are compatible. *)
MODULE EqualSignatures;
  IMPORT Show;
  TYPE
    Writer = PROCEDURE (text: ARRAY OF CHAR);
    Printer = PROCEDURE (line: ARRAY OF CHAR);
  VAR
    write: Writer;
    print: Printer;

  PROCEDURE Tell(words: ARRAY OF CHAR);
  BEGIN
    Show.String(words)  (* prints "hi" *)
  END Tell;

BEGIN
  write := Tell;
  print := write;
  print("hi")
END EqualSignatures.
