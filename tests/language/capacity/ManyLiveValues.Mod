(* Forty variables change in a loop and live across a call: more than there are registers. *)
MODULE ManyLiveValues;
  IMPORT Show;

  PROCEDURE Run*(start: INTEGER);
    VAR round,
      v0, v1, v2, v3, v4, v5, v6, v7, v8, v9, v10, v11, v12, v13, v14, v15, v16, v17, v18, v19,
      v20, v21, v22, v23, v24, v25, v26, v27, v28, v29, v30, v31, v32, v33, v34, v35, v36, v37, v38, v39: INTEGER;
  BEGIN
    v0 := start + 0; v1 := start + 1; v2 := start + 2; v3 := start + 3; v4 := start + 4;
    v5 := start + 5; v6 := start + 6; v7 := start + 7; v8 := start + 8; v9 := start + 9;
    v10 := start + 10; v11 := start + 11; v12 := start + 12; v13 := start + 13; v14 := start + 14;
    v15 := start + 15; v16 := start + 16; v17 := start + 17; v18 := start + 18; v19 := start + 19;
    v20 := start + 20; v21 := start + 21; v22 := start + 22; v23 := start + 23; v24 := start + 24;
    v25 := start + 25; v26 := start + 26; v27 := start + 27; v28 := start + 28; v29 := start + 29;
    v30 := start + 30; v31 := start + 31; v32 := start + 32; v33 := start + 33; v34 := start + 34;
    v35 := start + 35; v36 := start + 36; v37 := start + 37; v38 := start + 38; v39 := start + 39;
    FOR round := start TO 5 DO
      IF ODD(round) THEN
        INC(v0, v1); INC(v1, v2); INC(v2, v3); INC(v3, v4); INC(v4, v5); INC(v5, v6);
        INC(v6, v7); INC(v7, v8); INC(v8, v9); INC(v9, v10); INC(v10, v11); INC(v11, v12);
        INC(v12, v13); INC(v13, v14); INC(v14, v15); INC(v15, v16); INC(v16, v17); INC(v17, v18);
        INC(v18, v19); INC(v19, v20); INC(v20, v21); INC(v21, v22); INC(v22, v23); INC(v23, v24);
        INC(v24, v25); INC(v25, v26); INC(v26, v27); INC(v27, v28); INC(v28, v29); INC(v29, v30);
        INC(v30, v31); INC(v31, v32); INC(v32, v33); INC(v33, v34); INC(v34, v35); INC(v35, v36);
        INC(v36, v37); INC(v37, v38); INC(v38, v39); INC(v39, v0)
      ELSE
        INC(v0);
        Show.Int(round)  (* prints 2, 4 *)
      END
    END;
    Show.Int(v0);  (* prints 22 *)
    Show.Int(v39);  (* prints 74 *)
    Show.Int(v0 + v1 + v2 + v3 + v4 + v5 + v6 + v7 + v8 + v9 + v10 + v11 + v12 + v13 + v14 +
      v15 + v16 + v17 + v18 + v19 + v20 + v21 + v22 + v23 + v24 + v25 + v26 + v27 + v28 + v29 +
      v30 + v31 + v32 + v33 + v34 + v35 + v36 + v37 + v38 + v39)  (* prints 6596 *)
  END Run;

BEGIN
  Run(1)
END ManyLiveValues.
