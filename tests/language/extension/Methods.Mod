(* Procedure fields and guards give dynamic dispatch. *)
MODULE Methods;
  IMPORT Show;
  TYPE
    Animal = POINTER TO RECORD legs: PROCEDURE (self: Animal): INTEGER END;
    Centipede = POINTER TO RECORD (Animal) pairs: INTEGER END;
  VAR
    animal: Animal;
    centipede: Centipede;

  PROCEDURE Legs(self: Animal): INTEGER;
    RETURN 2 * self(Centipede).pairs
  END Legs;

BEGIN
  NEW(centipede);
  centipede.pairs := 21;
  centipede.legs := Legs;
  animal := centipede;
  Show.Int(animal.legs(animal))  (* prints 42 *)
END Methods.
