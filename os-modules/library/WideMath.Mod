(** The exponential, the logarithm and the sine of wide reals, from which Math makes its functions.

    A multiplication takes as long as 34 other instructions, and with video stalls near 60. So each function brings its argument
    so near to 0 that a few terms of a series do, and sums them in fixed point. "Q30" means an
    integer that holds a number times 2^30. Some constant factors are written as sums of factors with
    three bits, which the compiler turns into shifts. *)
MODULE WideMath;
  IMPORT SYSTEM, Decimals, W := WideReals;

  CONST
    OneQ30 = 40000000H;
    TwoByPiQ31 = 517CC1B7H;
    HiddenBit = 800000H; RealBias = 127;
    LeastExponent = RealBias - 7;  (* a smaller angle needs no reduction *)

  TYPE
    Wide = W.Wide;

  VAR
    (* The addresses of tables of words *)
    rootsOfTwo: INTEGER;  (* 2^(i / 128) in Q31 without a sign, for i from 0 to 127 *)
    logarithms: INTEGER;  (* for n from 64 to 128, what Logarithm needs, in the two parts of W.SetSplit *)
    sines: INTEGER;  (* of i * pi / 256, for i from 0 to 128, in those two parts too *)
    twoByPi: INTEGER;  (* the bits of 2 / pi; the point is behind word 0 *)

  PROCEDURE Entry(table, index: INTEGER): INTEGER;
    VAR word: INTEGER;
  BEGIN
    SYSTEM.GET(table + 4 * index, word)
    RETURN word
  END Entry;

  (* The integer nearest to n / 2^places. *)
  PROCEDURE Rounded(n, places: INTEGER): INTEGER;
    RETURN ASR(n + LSL(1, places - 1), places)
  END Rounded;

  (* a * b DIV 2^32, where a has no sign. The compiler does not optimize a procedure that
     reads H, so this costs a call. Where 16 bits of each factor do, a plain product is quicker. *)
  PROCEDURE High(a, b: INTEGER): INTEGER;
  BEGIN
    a := UML(a, b)
    RETURN SYSTEM.H(0)
  END High;

  (* W.Set for a mantissa without a sign that is 0, or at least 2^30. *)
  PROCEDURE SetUnsigned(VAR w: Wide; mantissa, exponent: INTEGER);
  BEGIN
    IF mantissa < 0 THEN
      mantissa := ROR(mantissa - mantissa MOD 2, 1);
      INC(exponent)
    END;
    w.mantissa := mantissa;
    w.exponent := exponent
  END SetUnsigned;

  (** Replaces w by e to its power. *)
  PROCEDURE Exponential*(VAR w: Wide);
    CONST
      HugeExponent = -23;  (* 2^30 times this power of 2 is far beyond any REAL's logarithm *)
      StepQ22 = 22713;  (* a step is ln(2) / 128 *)
      StepQ38 = 58B90BFCH;  (* too large by 3 / 32 *)
    VAR steps, rest, root, change: INTEGER;
  BEGIN
    IF w.exponent > HugeExponent THEN w.exponent := HugeExponent END;
    steps := (W.Fixed(w, 22) + StepQ22 DIV 2) DIV StepQ22;
    rest := W.Fixed(w, 38) - steps * StepQ38 + ASR(3 * steps, 5);
    (* rest + rest^2 / 2, and the line that comes nearest to rest^3 / 6 *)
    change := rest + ASR(Rounded(rest, 15) * Rounded(rest, 15), 9) + ASR(rest, 20);
    root := Entry(rootsOfTwo, steps MOD 128);
    SetUnsigned(w, root + Rounded(High(root, change), 6), steps DIV 128 - 31)
  END Exponential;

  PROCEDURE TimesLn2Q16(n: INTEGER): INTEGER;
    RETURN n * 0B000H + n * 170H + n * 2
  END TimesLn2Q16;

  (** Sets w to the natural logarithm of x, which must be positive. *)
  PROCEDURE Logarithm*(x: REAL; VAR w: Wide);
    CONST
      Root2Index = 91;  (* 128 over the root of 2 *)
      ThirdQ17 = 43691;
      Ln2Low = 17F8H;  (* the 16 bits of ln(2) that follow its Q16 *)
    VAR mantissa, n, twos, z, more, square, fine: INTEGER; factor: Wide;
  BEGIN
    ASSERT(ORD(x) >= HiddenBit);
    (* x = 2^twos * (1 + z) times 128 / n, or times 64 / n if that is nearer to 1. The table has its logarithm. *)
    mantissa := ORD(x) MOD HiddenBit + HiddenBit;
    n := (OneQ30 + mantissa DIV 2) DIV mantissa;
    z := LSL(mantissa DIV 2 - (OneQ30 + mantissa DIV 2) MOD mantissa, 7);  (* in Q37 *)
    twos := ORD(x) DIV HiddenBit - RealBias + ORD(n < Root2Index);
    (* ln(1 + z) = z - z^2 / 2 + z^2 * more *)
    more := Rounded(ASR(z, 15) * (ThirdQ17 - ASR(z, 22)), 15);  (* in Q24 *)
    IF Decimals.IsOverflow(x) THEN
      W.Widen(x, w)
    ELSIF (twos = 0) & (n MOD 64 = 0) THEN
      W.Set(w, z, -37);
      W.Set(factor, OneQ30 + Rounded(ASR(more * ASR(z, 15), 8) - z, 8), -30);
      W.Multiply(w, factor, w)
    ELSE
      square := High(ABS(z), ABS(z));
      fine := ASR(ASR(square, 13) * more, 11) - ASR(square, 1) + LSL(z MOD 200000H, 5);
      fine := fine + Entry(logarithms, 2 * n - 127) + LSL(twos * Ln2Low, 10);
      W.SetSplit(w, ASR(z, 21) + Entry(logarithms, 2 * n - 128) + TimesLn2Q16(twos), fine, -16)
    END
  END Logarithm;

  (* The 32 bits of 2 / pi that end with the one worth 2^(-place). *)
  PROCEDURE Window(place: INTEGER): INTEGER;
    VAR first, second, late: SET;
  BEGIN
    first := SYSTEM.VAL(SET, Entry(twoByPi, place DIV 32));
    second := SYSTEM.VAL(SET, Entry(twoByPi, place DIV 32 + 1));
    late := LSL({0 .. 31}, place)
    RETURN ORD(ROR(first / second, -place) * late / ROR(second, -place))
  END Window;

  (** Splits the angle ABS(x) into whole right angles, modulo 4, and a rest of at most half a one, of
      either sign. Only the bits of 2 / pi that matter for x are multiplied, so any x gives a precise rest. *)
  PROCEDURE Reduce*(x: REAL; VAR rest: Wide): INTEGER;
    VAR mantissa, place, rightAngles, high, low, extra, exponent: INTEGER; factor: Wide;
  BEGIN
    place := ORD(x) DIV HiddenBit MOD 100H - LeastExponent;
    IF place < 0 THEN
      rightAngles := 0;
      W.Widen(ABS(x), rest);
      W.Set(factor, TwoByPiQ31, -31);
      W.Multiply(rest, factor, rest)
    ELSE
      (* High is the product in Q30, and low the next 32 bits. *)
      mantissa := ORD(x) MOD HiddenBit + HiddenBit;
      low := Window(place + 32);
      high := mantissa * Window(place) + High(low, mantissa);
      low := mantissa * low;
      rightAngles := ASR(high + OneQ30 DIV 2, 30);
      DEC(high, LSL(rightAngles, 30));
      exponent := -22;
      IF ABS(high) < 1000000H THEN  (* so much has cancelled that further bits matter *)
        extra := High(Window(place + 64), mantissa);
        INC(high, ORD((low < 0) & (low + extra >= 0)));
        INC(low, extra);
        WHILE ABS(high) < 400000H DO
          high := LSL(high, 8) + ASR(low, 24) MOD 100H;
          low := LSL(low, 8);
          DEC(exponent, 8)
        END
      END;
      W.SetSplit(rest, ASR(high, 8), LSL(high MOD 100H, 18) + ASR(low, 14) MOD 40000H, exponent)
    END
    RETURN rightAngles
  END Reduce;

  (** Replaces the rest that Reduce gave by the sine of that and so many more right angles. *)
  PROCEDURE Sine*(VAR w: Wide; rightAngles: INTEGER);
    CONST
      (* In Q31, the polynomials in the rest's square, with alternating signs, that meet its cosine and
         its sine over it at four Chebyshev nodes. Their fifth coefficients are made of shifts. *)
      Cos0 = 80000000H; Cos1 = 9DE9E656H; Cos2 = 20783E01H; Cos3 = 02AB9C0AH;
      Sin0 = 0C90FDAA2H; Sin1 = 52AEF385H; Sin2 = 0A335C9CH; Sin3 = 00995DA0H;
    VAR square, sum, exponent: INTEGER;
  BEGIN
    square := ABS(W.Fixed(w, 32));
    square := ABS(High(square, square));
    IF ODD(rightAngles) THEN
      sum := Cos3 - ASR(square, 11) + ASR(square, 15) + ASR(square, 18);
      sum := Cos0 - High(Cos1 - High(Cos2 - High(sum, square), square), square);
      exponent := -31
    ELSE
      sum := Sin3 - ASR(square, 14) - ASR(square, 16) - ASR(square, 19);
      sum := Sin0 - High(Sin1 - High(Sin2 - High(sum, square), square), square);
      sum := High(2 * ABS(w.mantissa), sum) + 2 * ABS(w.mantissa);  (* High takes sum for 2^32 less *)
      exponent := w.exponent;
      IF w.mantissa < 0 THEN INC(rightAngles, 2) END
    END;
    SetUnsigned(w, sum, exponent);
    IF ODD(rightAngles DIV 2) THEN w.mantissa := -w.mantissa END
  END Sine;

  PROCEDURE AnySine(x: REAL; rightAngles: INTEGER): REAL;
    VAR w: Wide;
  BEGIN
    INC(rightAngles, Reduce(x, w));
    Sine(w, rightAngles);
    IF Decimals.IsOverflow(x) THEN W.Widen(x, w) END
    RETURN W.Rounded(w)
  END AnySine;

  (* The bits of the REAL nearest to the sine of index * pi / 256 + rest. Index is from 1 to 128, and rest
     in Q38. That is sine + cosine * rest - rest^2 * (sine / 2 + cosine * rest / 6). *)
  PROCEDURE SineNear(index, rest: INTEGER): INTEGER;
    VAR coarse, fine, cosine, slope, factor, scale: INTEGER;
  BEGIN
    coarse := Entry(sines, 2 * index);
    fine := Entry(sines, 2 * index + 1);
    cosine := LSL(Entry(sines, 256 - 2 * index), 15) + ASR(Entry(sines, 257 - 2 * index), 11);
    slope := High(cosine, rest);  (* in Q37 *)
    factor := ASR(slope, 10) + ASR(slope, 12);  (* a sixth of it in Q30, by 1/8 * 5/4 * 17/16 * 257/256 *)
    INC(factor, ASR(factor, 4));
    factor := factor + ASR(factor, 8) + LSL(coarse, 13) + ASR(fine, 13);
    scale := ORD(FLT(index)) DIV HiddenBit - RealBias;  (* keeps 16 bits of a small factor *)
    rest := Rounded(rest, 16);
    DEC(fine, ASR(Rounded(rest * rest, 15) * ASR(factor, 8 + scale), 9 - scale));
    INC(fine, LSL(slope MOD 200000H, 5));
    coarse := coarse + ASR(slope, 21) + ASR(fine, 26);
    scale := ORD(FLT(coarse)) DIV HiddenBit - RealBias
    RETURN ORD(FLT(coarse)) - 16 * HiddenBit + (ASR(fine MOD 4000000H, 2 + scale) + 1) DIV 2
  END SineNear;

  (** The sine of ABS(x) plus so many right angles, rounded. It starts from the nearest angle of a table,
      and leaves to AnySine only what is large, tiny, or near a zero. *)
  PROCEDURE RoundedSine*(x: REAL; rightAngles: INTEGER): REAL;
    CONST
      MaxPlace = 13;  (* x is from 2^-7 up to 2^7 *)
      StepQ22 = 51472;  (* a step is pi / 256; this is too large by 9566 - 535 / 4096 in Q38 *)
    VAR place, mantissa, fixed, steps, index, rest, bits: INTEGER;
  BEGIN
    place := ORD(x) DIV HiddenBit MOD 100H - LeastExponent;
    mantissa := ORD(x) MOD HiddenBit + HiddenBit;
    fixed := ASR(LSL(mantissa, 7), MaxPlace + 2 - place) + StepQ22 DIV 2;
    steps := fixed DIV StepQ22;
    rest := LSL(fixed MOD StepQ22 - StepQ22 DIV 2, 16) + LSL(mantissa, place + 8) MOD 10000H
      + steps * 9472 + steps * 94 - ASR(steps * 528 + steps * 7, 12);
    INC(steps, 128 * rightAngles);
    index := steps MOD 256;
    IF (place < 0) OR (place > MaxPlace) OR (index = 0) THEN
      bits := ORD(AnySine(x, rightAngles))
    ELSE
      IF index > 128 THEN
        index := 256 - index;
        rest := -rest
      END;
      bits := SineNear(index, rest) + LSL(steps DIV 256, 31)
    END
    RETURN SYSTEM.VAL(REAL, bits)
  END RoundedSine;

BEGIN
  (* Each word has its lowest byte first. *)
  rootsOfTwo := SYSTEM.ADR($
    00000080 50EDB180 F4D16481 43AF1882 9986CD82 4F598383 C4283A84 56F6F184 68C3AA85 5C916486 97611F87 8035DB87
    810E9888 03EE5589 75D5148A 45C6D48A E4C1958B C4C9578C 5BDF1A8D 2004DF8D 8B39A48E 18816A8F 43DC3190 8C4CFA90
    74D3C391 7E728E92 2F2B5A93 10FF2694 A9EFF494 87FEC395 372D9496 4A7D6597 52F03798 E2870B99 9345E099 FD2AB69A
    BA398D9B 6873659C A7D93E9D 196E199E 6132F59E 2528D29F 1051B0A0 CBAE8FA1 034370A2 690F52A3 AE1535A4 875719A5
    AAD6FEA5 D094E5A6 B593CDA7 16D5B6A8 B55AA1A9 53268DAA B6397AAB A59668AC EA3E58AD 533449AE AD783BAF CC0D2FB0
    82F523B1 A6311AB2 13C411B3 A2AE0AB4 34F304B5 A89300B6 E391FDB6 CBEFFBB7 47AFFBB8 45D2FCB9 B25AFFBA 7F4A03BC
    9FA308BD 0A680FBE B69917BF A23A21C0 CA4C2CC1 31D238C2 DACC46C3 CC3E56C4 112A67C5 B69079C6 C9748DC7 5DD8A2C8
    86BDB9C9 5E26D2CA FF14ECCB 868B07CD 158C24CE CF1843CF DB3363D0 62DF84D1 921DA8D2 9AF0CCD3 AC5AF3D4 FF5D1BD6
    CBFC44D7 4C3970D8 C2159DD9 6F94CBDA 98B7FBDB 85812DDD 82F460DE DF1296DF ECDECCE0 005B05E2 73893FE3 A06C7BE4
    E706B9E5 AB5AF8E6 506A39E8 40387CE9 E8C6C0EA B61807EC 1F304FED 980F99EE 9CB9E4EF A83032F1 3C7781F2 DE8FD2F3
    157D25F5 6C417AF6 73DFD0F7 BB5929F9 DBB283FA 6DEDDFFB 0D0C3EFD 5C119EFE$);
  logarithms := SYSTEM.ADR($
    00000000 00000000 07FCFFFF 82A7AB03 1FF8FFFF 88F16401 45F4FFFF 9A134E03 7AF0FFFF DD7F9E03 BEECFFFF 91A7A100
    0FE9FFFF 6AD4B500 6DE5FFFF D5164B02 D8E1FFFF 5447E203 51DEFFFF 7C190C00 D5DAFFFF 003F6801 65D7FFFF A499A402
    01D4FFFF C37A7C02 A8D0FFFF 79EFB703 5BCDFFFF 5D182B01 18CAFFFF FA8BB501 E0C6FFFF 2BC34100 B1C3FFFF A88EC403
    8DC0FFFF 0E953C03 73BDFFFF C7D8B101 62BAFFFF 46453502 5AB7FFFF 0843E003 5CB4FFFF EE51D401 66B1FFFF 6CA93A03
    79AEFFFF 3ADE4303 95ABFFFF 208D2701 B9A8FFFF 7F0A2400 56570000 96F5DD03 8A540000 8A73E002 C6510000 1C27DC00
    094F0000 33732701 534C0000 361D1E03 A5490000 4E132102 FE460000 A7359601 5E440000 7E22E800 C4410000 D6048603
    323F0000 9E65E300 A63C0000 39FF7700 203A0000 2B93BF01 A1370000 DFC13900 27350000 57E46903 B4320000 B8E7D602
    47300000 8D2A0B02 E02D0000 AB5B9400 7E2B0000 A25A0302 22290000 9E19EC01 CB260000 AD80E503 7A240000 4E528903
    2F220000 3F117400 E81F0000 6FE74402 A71D0000 118E9D00 6A1B0000 B5362203 33190000 65757901 00170000 AB2B4C03
    D3140000 82744500 AA120000 1C911200 85100000 79D66202 650E0000 BB9BE702 4A0C0000 3F295401 330A0000 5CA85D01
    20080000 CF13BB02 12060000 C9282501 08040000 93585600 02020000 C4BA0A00 00000000 00000000$);
  sines := SYSTEM.ADR($
    00000000 00000000 24030000 6FFEE800 48060000 A3F75501 6C090000 29EBCA00 8F0C0000 1CE2CB02 B20F0000 F0F3DC02
    D5120000 384B8200 F6150000 6B2A4003 17190000 A7F09A02 371C0000 7B1E1702 561F0000 A65A3901 73220000 D8768603
    90250000 73748300 AA280000 4A89B503 C42B0000 5A24A200 DB2E0000 86F2CE02 F1310000 4DE3C101 05350000 802D0101
    17380000 F2531300 263B0000 2A2A7F02 333E0000 0BD9CB03 3E410000 80E38003 47440000 1F2B2601 4D470000 CEF44300
    504A0000 5AED6200 504D0000 182E0C01 4D500000 7641C901 47530000 8E272402 3E560000 B25AA701 31590000 F2D3DD03
    225C0000 A40F5300 0E5F0000 DD119302 F7610000 EB6A2A02 DC640000 C93BA602 BD670000 8F3A9403 9B6A0000 D4B68200
    746D0000 169E0001 49700000 12809D00 19730000 1C93E902 E5750000 6EB87503 AD780000 6F80D301 707B0000 F82E9501
    2E7E0000 8ABF4D02 E7800000 88E99003 9C830000 6024F300 4B860000 B1AB0902 F5880000 69836A02 9A8B0000 DB7BAC01
    398E0000 CD356703 D3900000 7D263303 68930000 A29BA900 F6950000 5EBF6403 7F980000 2E9CFF02 029B0000 CB201603
    7F9D0000 0A244503 F69F0000 AB682A03 67A20000 24A16402 D2A40000 61739300 36A70000 7D7C5701 94A90000 6B545200
    EBAB0000 9E912601 3BAE0000 A0CC7703 85B00000 A6A3EA02 C8B20000 0FBE2403 04B50000 E7CFCC03 3AB70000 559D8A00
    68B90000 00FE0601 8FBB0000 6EE0EB00 AEBD0000 564DE403 C7BF0000 E36A9C01 D8C10000 F37FC101 E2C30000 46F70100
    E4C50000 A3620D00 DEC70000 F37D9401 D1C90000 4C324900 BBCB0000 FB98DE03 9FCD0000 71FE0800 7ACF0000 36E57D00
    4DD10000 C508F400 18D30000 5F602301 DBD40000 D421C500 95D60000 3BC49303 48D80000 A0024B01 F2D90000 ABDEA701
    94DB0000 2EA36800 2DDD0000 B2E64C01 BEDE0000 F38D1500 46E00000 4BCE8400 C5E10000 18305E02 3CE30000 0E916601
    AAE40000 82266401 0FE60000 A07F1E02 6BE70000 99875E03 BFE80000 C787EE00 09EA0000 B9299A02 4BEB0000 3D792E00
    83EC0000 52E67901 B2ED0000 14474C02 D8EE0000 98D97602 F5EF0000 B845CC01 09F10000 D19E2000 13F20000 78654901
    14F30000 1C891D01 0BF40000 9A697503 FAF40000 C6D82A00 DEF50000 E11B1903 BAF60000 09ED1C00 8BF70000 8E7C1403
    53F80000 4672DF03 12F90000 C7EE5E02 C7F90000 9D8C7502 73FA0000 66610700 14FB0000 ECFEF902 ACFB0000 24743403
    3BFC0000 294E9F00 BFFC0000 21992403 3AFD0000 15E1AF02 ABFD0000 BB322E03 13FE0000 341C8E00 70FE0000 B5ADBF02
    C4FE0000 257AB401 0EFF0000 AB975F01 4EFF0000 31A0B501 84FF0000 CEB1AC02 B1FF0000 2E6F3C00 D3FF0000 DFFF5D02
    ECFF0000 9A100C01 FBFF0000 72D34200 00000100 00000000$);
  twoByPi := SYSTEM.ADR($
    00000000 6E83F9A2 2915444E D15727FC C0DD34F5 999562DB 4190433C AB6351FE 61C5BBDE$)
END WideMath.
