(* A local BYTE wraps like a global one. *)
MODULE LocalByte;
  IMPORT Show;

  PROCEDURE Run;
    VAR byte: BYTE;
  BEGIN
    byte := 250;
    byte := byte + 10;
    Show.Int(byte);  (* prints 4 *)
    DEC(byte, 5);
    Show.Int(byte)  (* prints 255 *)
  END Run;

BEGIN
  Run
END LocalByte.
