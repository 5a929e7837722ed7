(* A string needs room for its 0X. *)
MODULE NoRoomForZero;
  VAR name: ARRAY 8 OF CHAR;
BEGIN
  name := "12345678"  (* error long *)
END NoRoomForZero.
