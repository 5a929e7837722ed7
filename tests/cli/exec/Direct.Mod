(** Names that Files would not pass on, given to the host itself. *)
MODULE Direct;
  IMPORT Host, Out;
  VAR length: INTEGER;
BEGIN
  Out.Int(Host.Open("../Outside.txt", length), 3);
  Out.Int(Host.Delete("../Outside.txt"), 3);
  Out.Int(Host.Rename("Inside.txt", "../Outside.txt"), 3);
  Out.Int(Host.Publish(Host.Create(), "../Outside.txt", 0), 3)
END Direct.
