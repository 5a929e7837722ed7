// A guest with no system. It shows each keyboard byte on the LEDs, and each state of the mouse
// buttons as 0xA0 + left 4, middle 2, right 1. Any change of the mouse also changes the screen.
LEDS = 4; MOUSE = 24; KEYBOARD = 28

        B start
        .org 16
        .word end
        .org 32
start:  MOV R11, -64
        LI R10, 0xE7F00
        MOV R9, -1
poll:   LDW R0, [R11 + MOUSE]
        STW R0, [R10]
        ROR R0, R0, 24
        AND R1, R0, 7
        SUB R2, R1, R9
        BEQ key
        MOV R9, R1
        IOR R1, R1, 0xA0; STW R1, [R11 + LEDS]
key:    AND R1, R0, 16
        BEQ poll
        LDW R1, [R11 + KEYBOARD]; STW R1, [R11 + LEDS]
        B poll
end:
