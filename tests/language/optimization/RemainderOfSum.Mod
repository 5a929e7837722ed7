(* The remainder of a sum is right whether the sum is small, large or negative. *)
MODULE RemainderOfSum;
  IMPORT Show;
  VAR show: PROCEDURE (x, size: INTEGER);

  PROCEDURE Next(x, size: INTEGER);
  BEGIN
    Show.Int((x + 1) MOD 7 * 10 + (x + 1) MOD size)
  END Next;

  PROCEDURE Huge(x, size: INTEGER);
  BEGIN
    Show.Int((x + size) MOD 2000000000)
  END Huge;

BEGIN
  show := Next;
  show(5, 7);    (* prints 66 *)
  show(6, 7);    (* prints 0 *)
  show(12, 5);   (* prints 63 *)
  show(13, 5);   (* prints 4 *)
  show(-2, 5);   (* prints 64 *)
  show := Huge;
  show(-2100000000, 0)  (* prints 1900000000 *)
END RemainderOfSum.
