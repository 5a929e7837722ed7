// The boot ROM: loads the boot file from the SD card or the serial line, and jumps to address 0.
// MEMORY_LIMIT and STACK_TOP are given from outside.
//
// It keeps nothing in memory, so a boot file may cover all of it and a warm start disturbs none.
//   R0  argument and result     R4  next address to fill     R8   return address, second level
//   R1  scratch                 R5  end of what to fill      R9   return address, third level
//   R2  card command's argument R6  card address to read     R10  check byte of a card command
//   R3  counter                 R7  card addresses a block   R11  address of the first device

SWITCHES = 4; LEDS = 4; SERIAL_DATA = 8; SERIAL_STATUS = 12; SPI_DATA = 16; SPI_CONTROL = 20
SPI_STATUS = 20; SELECT = 1; FAST = 4
BOOT_BLOCK = 0x80004; BLOCK_BYTES = 512; DATA_TOKEN = 0xFE

        B reset                     // runs again and again while reset is held
reset:  MHI R14, 0x80000 >> 16
        MOV R12, 0x20
        MOV R11, -64
        MOV R0, R15                 // 0 only after power-up
        BNE warm

        MOV R0, 0x80; STW R0, [R11 + LEDS]
        BL start_card
        LDW R0, [R11 + SWITCHES]; AND R0, R0, 1
        BEQ from_card
warm:   LDW R0, [R11 + SWITCHES]; AND R0, R0, 1
        BNE from_line

launch: MOV R0, 0
        LI R1, MEMORY_LIMIT; STW R1, [R0 + 12]
        LI R1, STACK_TOP; STW R1, [R0 + 24]
        MOV R1, 0x84; STW R1, [R11 + LEDS]
        B R0

// Records of byte count, address and data, until a count is 0.
from_line:
        MOV R0, 0x81; STW R0, [R11 + LEDS]
record: BL receive_word
        MOV R5, R0
        BEQ launch
        BL receive_word
        MOV R4, R0
data:   BL receive_word
        STW R0, [R4]
        ADD R4, R4, 4
        SUB R5, R5, 4
        BGT data
        B record

// R0 := the next four bytes from the line, the lowest first.
receive_word:
        MOV R0, 0
        MOV R3, 4
await:  LDW R1, [R11 + SERIAL_STATUS]; AND R1, R1, 1
        BEQ await
        LDW R1, [R11 + SERIAL_DATA]
        IOR R0, R0, R1
        ROR R0, R0, 8
        SUB R3, R3, 1
        BNE await
        B R15

// Any failure starts over, so a card may be put in late.
retry:  BL start_card
from_card:
        MOV R0, 0x82; STW R0, [R11 + LEDS]
        MOV R0, 58; BL command      // how is the card addressed?
        BNE retry
        BL receive
        MOV R7, 1
        AND R0, R0, 0x40
        BNE addressed
        MOV R7, BLOCK_BYTES
addressed:
        BL receive; BL receive; BL receive
        LI R6, BOOT_BLOCK; MUL R6, R6, R7
        MOV R4, 0
        BL read_block
        LDW R5, [R4 + 16 - BLOCK_BYTES]
more:   SUB R0, R4, R5
        BGE loaded
        BL read_block
        B more
loaded: BL release
        B launch

// Copies the block at R6 to R4, and advances both.
read_block:
        MOV R9, R15
        MOV R0, 17; MOV R2, R6; BL command_with_argument
        BNE retry
token:  BL receive
        SUB R1, R0, 0xFF
        BEQ token
        SUB R1, R0, DATA_TOKEN
        BNE retry
        MOV R0, SELECT | FAST; STW R0, [R11 + SPI_CONTROL]
        MOV R2, -1
        ADD R3, R4, BLOCK_BYTES
word:   STW R2, [R11 + SPI_DATA]
shift:  LDW R0, [R11 + SPI_STATUS]
        BEQ shift
        LDW R0, [R11 + SPI_DATA]
        STW R0, [R4]
        ADD R4, R4, 4
        SUB R0, R4, R3
        BNE word
        MOV R0, SELECT; STW R0, [R11 + SPI_CONTROL]
        BL receive; BL receive      // the checksum
        ADD R6, R6, R7
        B R9

// Takes the card from power-up to ready. Gives up if none answers: a serial boot needs none.
start_card:
        MOV R9, R15
        MOV R3, 10                  // a card wants 74 clocks before its first command
wake:   BL release
        SUB R3, R3, 1
        BNE wake
        MOV R0, 0; MOV R2, 0; MOV R10, 0x95; BL checked_command
        AND R0, R0, 0x80
        BNE started
        MOV R0, 8; MOV R2, 0x1AA; MOV R10, 0x87; BL checked_command
        BL receive; BL receive; BL receive; BL receive
idle:   MOV R0, 55; BL command
        MOV R0, 41; MHI R2, 0x4000; BL command_with_argument
        SUB R0, R0, 1               // 1: still starting
        BEQ idle
        MOV R0, 16; MOV R2, BLOCK_BYTES; BL command_with_argument
started:
        MOV R15, R9
        B release

// Sends the command R0 and leaves the card selected. R0 := its reply, or 0xFF; Z says that it is 0.
command:
        MOV R2, 0
command_with_argument:
        MOV R10, 0xFF
checked_command:
        MOV R8, R15
        IOR R3, R0, 0x40
        BL release
        MOV R0, SELECT; STW R0, [R11 + SPI_CONTROL]
busy:   BL receive
        SUB R0, R0, 0xFF
        BNE busy
        MOV R0, R3; BL exchange
        MOV R3, 4
argument:
        ROR R2, R2, 24
        AND R0, R2, 0xFF; BL exchange
        SUB R3, R3, 1
        BNE argument
        MOV R0, R10; BL exchange
        MOV R3, 32
reply:  BL receive
        AND R1, R0, 0x80
        BEQ replied
        SUB R3, R3, 1
        BNE reply
replied:
        MOV R0, R0
        B R8

// Deselects the card and gives it eight clocks to let go of the line.
release:
        MOV R0, 0; STW R0, [R11 + SPI_CONTROL]
// R0 := the card's next byte.
receive:
        MOV R0, 0xFF
// Sends the byte R0. R0 := the byte that came back.
exchange:
        STW R0, [R11 + SPI_DATA]
exchanging:
        LDW R0, [R11 + SPI_STATUS]
        BEQ exchanging
        LDW R0, [R11 + SPI_DATA]
        B R15
