// A guest with no system, for the extended machine. It says "hello" on the debug console, and turns
// the screen blue through the palette. The first words of the screen show the clock and the mouse.
// At a key the screen takes the window's size, and at a button 320 x 240. The board gets none of it.
MOUSE = -40; KEYBOARD = -36; ENUMERATOR = -4
COLOUR = 0xC0000000

        B start
        .org 16
        .word end
        .org 32
start:  MOV R13, 0
        LI R0, 0x44626743; STW R0, [R13 + ENUMERATOR]   // DbgC
        LDW R1, [R13 + ENUMERATOR]
        BEQ board
        MOV R2, hello
say:    LDB R0, [R2]; STB R0, [R1]; ADD R2, R2, 1
        MOV R0, R0
        BNE say

        LI R0, 0x31366356; STW R0, [R13 + ENUMERATOR]   // 16cV
        LDW R0, [R13 + ENUMERATOR]
        LDW R1, [R13 + ENUMERATOR]                      // the first mode in colour
        LDW R11, [R13 + ENUMERATOR]; STW R1, [R11]
        LDW R1, [R13 + ENUMERATOR]; LI R0, 0x204080; STW R0, [R1]
        LDW R0, [R13 + ENUMERATOR]; LDW R0, [R13 + ENUMERATOR]; LDW R0, [R13 + ENUMERATOR]
        LDW R10, [R13 + ENUMERATOR]                     // the frame buffer
        LI R0, 0x76525443; STW R0, [R13 + ENUMERATOR]   // vRTC
        LDW R0, [R13 + ENUMERATOR]; LDW R0, [R13 + ENUMERATOR]; STW R0, [R10]

poll:   LDW R0, [R13 + MOUSE]; STW R0, [R10 + 4]
        ROR R0, R0, 24
        AND R1, R0, 7
        BEQ key
        LI R1, COLOUR | 320 << 15 | 240; STW R1, [R11]
key:    AND R1, R0, 16
        BEQ poll
        LDW R1, [R13 + KEYBOARD]
        LI R1, COLOUR; STW R1, [R11]
        B poll

board:  LDW R0, [R13 + MOUSE]; LDW R0, [R13 + KEYBOARD]
        B board
hello:  .word 0x6C6C6568, 0x6F
end:
