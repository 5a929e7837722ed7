(* Two records may point to each other. *)
MODULE MutualTypes;
  IMPORT Show;
  TYPE
    Hen = POINTER TO HenDesc;
    Egg = POINTER TO EggDesc;
    HenDesc = RECORD egg: Egg END;
    EggDesc = RECORD hen: Hen END;
  VAR hen: Hen;
BEGIN
  NEW(hen);
  NEW(hen.egg);
  hen.egg.hen := hen;
  Show.Bool(hen.egg.hen.egg.hen = hen)  (* prints TRUE *)
END MutualTypes.
