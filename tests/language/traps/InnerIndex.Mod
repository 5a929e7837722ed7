(* Each dimension is checked, although the place lies inside the array. *)
MODULE InnerIndex;
  VAR
    i, n: INTEGER;
    grid: ARRAY 2, 3 OF INTEGER;
BEGIN
  i := 3;
  n := grid[0, i]  (* trap 1 *)
END InnerIndex.
