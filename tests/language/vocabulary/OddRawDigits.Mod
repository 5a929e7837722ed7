(* Raw bytes come as pairs of digits. *)
MODULE OddRawDigits;
  VAR name: ARRAY 8 OF CHAR;
BEGIN
  name := $0F0$  (* error pair *)
END OddRawDigits.
