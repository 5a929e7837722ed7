(* Pending values survive calls at every depth. *)
MODULE DeepCalls;
  IMPORT Show;
  VAR n: INTEGER;

  PROCEDURE Same(n: INTEGER): INTEGER;
    RETURN n
  END Same;

BEGIN
  n := Same(1) + (Same(2) + (Same(3) + (Same(4) + (Same(5) + (Same(6) + (Same(7) + (Same(8) +
    (Same(9) + (Same(10) + (Same(11) + (Same(12) + (Same(13) + (Same(14) + (Same(15) + (Same(16)
    + (Same(17) + (Same(18) + (Same(19) + (Same(20) + (Same(0)))))))))))))))))))));
  Show.Int(n)  (* prints 210 *)
END DeepCalls.
