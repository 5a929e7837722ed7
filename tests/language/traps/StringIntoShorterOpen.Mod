(* A string and its 0X must fit an open target. *)
MODULE StringIntoShorterOpen;
  VAR name: ARRAY 8 OF CHAR;

  PROCEDURE Fill(VAR text: ARRAY OF CHAR);
  BEGIN
    text := "12345678"  (* trap 3 *)
  END Fill;

BEGIN
  Fill(name)
END StringIntoShorterOpen.
