// The work for core_speed.v: makes random numbers, sorts them, and sums them as reals, for ever.
// The core starts at FFE000, which is E000 in the bench's memory.

COUNT = 64; ARRAY = 0x1000

        MOV R0, 1                       // the last random number
again:  MOV R1, ARRAY
fill:   BL random
        STW R2, [R1]
        ADD R1, R1, 4
        SUB R3, R1, ARRAY + 4 * COUNT
        BLT fill

        MOV R1, ARRAY + 4
insert: LDW R2, [R1]
        MOV R4, R1
search: LDW R5, [R4 - 4]
        SUB R3, R5, R2
        BLE found
        STW R5, [R4]
        SUB R4, R4, 4
        SUB R3, R4, ARRAY
        BGT search
found:  STW R2, [R4]
        ADD R1, R1, 4
        SUB R3, R1, ARRAY + 4 * COUNT
        BLT insert

        MOV R6, 0
        MHI R7, 0x3F80
        MOV R1, ARRAY
sum:    LDW R2, [R1]
        LSL R2, R2, 7; IOR R2, R2, R7   // a real between 1 and 2
        FAD R6, R6, R2
        ADD R1, R1, 4
        SUB R3, R1, ARRAY + 4 * COUNT
        BLT sum
        FML R6, R6, R2; FDV R6, R6, R2
        STW R6, [R1]
        B again

// R2 := the next random number, below 1000.
random: LSL R2, R0, 13; XOR R0, R0, R2
        ROR R2, R0, 17; XOR R0, R0, R2
        MUL R0, R0, 69; ADD R0, R0, 1
        ASR R2, R0, 8; DIV R2, R2, 1000
        MOV R2, H
        B R15
