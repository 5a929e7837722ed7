(* In a first statement, R15 is the address behind the call. *)
MODULE ReturnAddress;
  IMPORT SYSTEM, Show;
  VAR s: SET;

  PROCEDURE Caller(): INTEGER;
    VAR address: INTEGER;
  BEGIN
    address := SYSTEM.REG(15)
    RETURN address
  END Caller;

BEGIN
  SYSTEM.GET(Caller() - 4, s);
  Show.Set(s * {28 .. 31})  (* prints {28 29 30 31} *)
END ReturnAddress.
