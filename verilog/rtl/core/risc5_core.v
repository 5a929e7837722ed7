// The RISC5 processor, for a memory that answers within the cycle.
//
// Bus: every cycle is a load, a store, or else a fetch of the next instruction. The outputs follow
// from the core's own state, never from stall_i. The answer is taken at the end of the same cycle.
// In a cycle with stall_i the bus is someone else's, and the request is repeated.
//
// Timing: an instruction ends in a free cycle, in which its successor is fetched. Loads and stores
// take a free cycle before that; risc5_sequencer times multiplication, division and floating point.
// Flags and interrupt state change only in free cycles.
//
// Reset is synchronous, takes one cycle and fetches from FFE000 even under stall_i. It keeps the
// registers and flags.
`default_nettype none
module risc5_core (
  input  wire        clk_i,
  input  wire        rst_i,
  input  wire        irq_i,         // a rising edge makes an interrupt pending
  input  wire        stall_i,

  output reg  [23:0] address_o,
  output wire        load_o,
  output wire        store_o,
  output wire        byte_o,        // the access is to one byte
  output wire [31:0] store_data_o,  // a byte is repeated in all four lanes
  input  wire [31:0] data_i,        // the word that a load reads
  input  wire [31:0] code_i,        // the word that a fetch reads

  output wire        ends_o         // an instruction ends with this cycle
);
  localparam [21:0] RESET_PC = 22'h3F_F800, INTERRUPT_PC = 22'd1;
  localparam [3:0] LINK = 4'd15;
  localparam [27:0] VERSION = 28'h53;

  reg [31:0] instruction_q;
  reg [3:0]  c_index_q;      // decoded during the fetch, since all else waits for these two
  reg        is_long_q;
  reg [21:0] pc_q;           // where instruction_q came from, in words
  reg        accessed_q;     // the load or store has had its turn on the bus

  reg [31:0] registers_q[0:15];
  reg        negative_q;
  reg [31:0] tested_q;       // Z is set if this is zero: there is no time to test a fresh result
  reg [1:0]  carries_q;      // C and V

  reg        irq_q;
  reg        enabled_q;
  reg        pending_q;
  reg        in_handler_q;
  reg        entered_q;      // the handler's first cycle, in which the flags are saved
  reg [21:0] saved_pc_q;
  reg [3:0]  saved_flags_q;

  integer index;
  initial begin
    for (index = 0; index < 16; index = index + 1) registers_q[index] = 32'd0;
    {negative_q, carries_q, entered_q, saved_pc_q, saved_flags_q} = 30'd0;
    tested_q = 32'd1;
  end

  function [3:0] flags(input [31:0] tested);
    flags = {negative_q, tested == 32'd0, carries_q};
  endfunction

  function [3:0] saved_flags(input entered);
    saved_flags = entered ? flags(tested_q) : saved_flags_q;
  endfunction

  // Decoding. A store reads its data through the port that otherwise reads R[c].
  function [3:0] c_index(input [1:0] kind, input [3:0] a_field, input [3:0] c_field);
    c_index = kind == 2'b10 ? a_field : c_field;
  endfunction

  function is_long(input p, input [3:0] op_field);
    is_long = !p && op_field >= 4'd10;
  endfunction

  wire       is_compute = !instruction_q[31];
  wire       is_memory = instruction_q[31:30] == 2'b10;
  wire       is_branch = instruction_q[31:30] == 2'b11;
  wire       is_control = instruction_q[31:28] == 4'b1100;
  wire       immediate = instruction_q[30];
  wire       u = instruction_q[29];
  wire       v = instruction_q[28];
  wire [3:0] a = instruction_q[27:24];
  wire [3:0] op = instruction_q[19:16];
  wire       is_special_move = is_compute && op == 4'd0 && u;
  wire       resumes = is_control && instruction_q[4];

  wire [31:0] b = registers_q[instruction_q[23:20]];
  wire [31:0] c = registers_q[c_index_q];
  wire [31:0] n = immediate ? {{16{v}}, instruction_q[15:0]} : c;

  // A long instruction borrows the ALU, so all operands pass through the long unit on their way.
  wire        alu_active, alu_carry, alu_fill, swaps, last_step, packs;
  wire [3:0]  alu_op;
  wire [4:0]  long_count;
  wire [31:0] alu_b, alu_n, alu_rotated, alu_kept, alu_rest, h;
  wire [1:0]  alu_carries;
  wire [8:0]  float_head;

  risc5_long_unit long_unit (
    .clk_i, .rst_i, .active_i(is_long_q), .op_i(op), .u_i(u), .v_i(v),
    .b_i(b), .c_i(c), .n_i(n), .carry_i(u && carries_q[1]),
    .alu_active_o(alu_active), .alu_op_o(alu_op), .alu_b_o(alu_b), .alu_n_o(alu_n),
    .alu_carry_o(alu_carry), .count_o(long_count),
    .alu_rotated_i(alu_rotated), .alu_kept_i(alu_kept),
    .alu_fill_i(alu_fill), .alu_rest_i(alu_rest),
    .swap_o(swaps), .last_o(last_step), .packs_o(packs), .head_o(float_head), .h_o(h)
  );

  risc5_alu alu (
    .active_i(is_compute && !is_special_move && alu_active), .op_i(alu_op),
    .b_i(alu_b), .n_i(alu_n), .carry_i(alu_carry),
    .count_i(immediate || is_long_q ? (is_long_q ? long_count : instruction_q[4:0]) : c[4:0]),
    .rotated_o(alu_rotated), .kept_o(alu_kept), .fill_o(alu_fill), .rest_o(alu_rest),
    .carries_o(alu_carries)
  );

  // The next instruction, and the bus.
  wire [21:0] following_pc = pc_q + 22'd1;
  wire        accesses = is_memory && !accessed_q && !rst_i;
  wire        interrupts = pending_q && enabled_q && !in_handler_q;
  reg  [21:0] successor_pc;
  reg  [21:0] pc_d;
  reg  [1:0]  lane;
  reg         taken;

  always @* begin
    successor_pc = following_pc;
    taken = 1'b0;
    if (is_branch) begin
      case (a[2:0])
        3'd0:    taken = negative_q;
        3'd1:    taken = tested_q == 32'd0;
        3'd2:    taken = carries_q[1];
        3'd3:    taken = carries_q[0];
        3'd4:    taken = carries_q[1] || tested_q == 32'd0;
        3'd5:    taken = negative_q != carries_q[0];
        3'd6:    taken = negative_q != carries_q[0] || tested_q == 32'd0;
        default: taken = 1'b1;
      endcase
      taken = taken != a[3];
      if (taken) successor_pc = u ? pc_q + instruction_q[21:0] + 22'd1 : c[23:2];
      if (resumes) successor_pc = saved_pc_q;
    end
    pc_d = rst_i ? RESET_PC : interrupts ? INTERRUPT_PC : successor_pc;

    address_o = {pc_d, 2'b00};
    lane = 2'bxx;
    if (accesses) begin
      address_o = b[23:0] + {{4{instruction_q[19]}}, instruction_q[19:0]};
      lane = address_o[1:0];
    end
  end

  assign load_o = accesses && !u;
  assign store_o = accesses && u;
  assign byte_o = v;
  assign store_data_o = v ? {4{c[7:0]}} : c;
  assign ends_o = !stall_i && !accesses && (!is_long_q || last_step);

  // Each bus input is read in one place. Verilator then works it out only when it is needed.
  always @(posedge clk_i) begin : fetch
    reg [31:0] word;

    if (rst_i || ends_o) begin
      word = code_i;
      pc_q <= pc_d;
      instruction_q <= word;
      c_index_q <= c_index(word[31:30], word[27:24], word[3:0]);
      is_long_q <= is_long(word[31], word[19:16]);
    end else if (swaps) begin
      {instruction_q[23:20], c_index_q} <= {c_index_q, instruction_q[23:20]};
    end
    if (rst_i || !stall_i) accessed_q <= accesses;
  end

  // A load writes in its first free cycle, and all others as they end.
  always @(posedge clk_i) begin : write_back
    reg [31:0] word, rest, kept, result;
    reg [3:0]  saved;
    reg        is_free, writes;

    is_free = !rst_i && !stall_i;
    writes = is_free && (is_compute ? ends_o : load_o || taken && v);
    saved = 4'bxxxx;
    if (entered_q || resumes) begin
      saved = saved_flags(entered_q);
      saved_flags_q <= saved;
    end

    if (writes) begin
      rest = alu_rest;
      kept = alu_kept;
      if (packs) {rest[31:23], kept[31:23]} = {float_head, 9'd0};
      if (is_special_move) begin
        word = v ? {flags(tested_q), VERSION} : h;
        rest = rest | (immediate ? {instruction_q[15:0], 16'd0} : word);
      end
      if (is_branch) rest = rest | {8'd0, following_pc, 2'b00};
      if (is_memory) begin
        word = data_i;
        rest = rest | (v ? {24'd0, word[8*lane+:8]} : word);
      end
      result = alu_rotated & kept | ({32{alu_fill}} | rest) & ~kept;

      registers_q[is_branch ? LINK : a] <= result;
      negative_q <= result[31];
      tested_q <= result;
      if (is_compute && op[3:1] == 3'b100) carries_q <= alu_carries;
    end
    if (is_free && resumes) begin
      {negative_q, tested_q, carries_q} <= {saved[3], 31'd0, !saved[2], saved[1:0]};
    end
  end

  always @(posedge clk_i) begin : interrupt
    irq_q <= irq_i;
    if (irq_i && !irq_q) pending_q <= 1'b1;
    entered_q <= 1'b0;
    if (rst_i) begin
      {enabled_q, pending_q, in_handler_q} <= 3'b000;
    end else if (ends_o) begin
      if (is_control && instruction_q[5]) enabled_q <= instruction_q[0];
      if (resumes) in_handler_q <= 1'b0;
      if (interrupts) {pending_q, in_handler_q, entered_q, saved_pc_q} <= {3'b011, successor_pc};
    end
  end
endmodule
