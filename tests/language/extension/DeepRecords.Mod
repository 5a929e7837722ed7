(* Guards and CASE work on deeply extended VAR records. *)
MODULE DeepRecords;
  IMPORT Show;
  TYPE
    R0 = RECORD END;
    R1 = RECORD (R0) END;
    R2 = RECORD (R1) END;
    R3 = RECORD (R2) END;
    R4 = RECORD (R3) four: INTEGER END;
    R5 = RECORD (R4) five: INTEGER END;
  VAR
    r4: R4;
    r5: R5;

  PROCEDURE Fill(VAR r: R0);
  BEGIN
    r(R4).four := 4;
    CASE r OF
      R5: r.five := 5
    | R4: r.four := 40
    END
  END Fill;

BEGIN
  Fill(r4);
  Fill(r5);
  Show.Int(r4.four);  (* prints 40 *)
  Show.Int(r5.four);  (* prints 4 *)
  Show.Int(r5.five)  (* prints 5 *)
END DeepRecords.
