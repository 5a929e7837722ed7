(* A name denotes one object in a scope. *)
MODULE DeclaredTwice;
  VAR
    count: INTEGER;
    count: REAL;  (* error count *)
END DeclaredTwice.
