(* A type must fit the address space. *)
MODULE TooMuchData;
  VAR block: ARRAY 65536, 65536 OF INTEGER;  (* error large *)
END TooMuchData.
