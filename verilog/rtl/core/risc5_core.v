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

  output wire [23:0] address_o,
  output wire        load_o,
  output wire        store_o,
  output wire        byte_o,        // the access is to one byte
  output wire [31:0] store_data_o,  // a byte is repeated in all four lanes
  input  wire [31:0] data_i,        // the word that a load reads
  input  wire [31:0] code_i,        // the word that a fetch reads

  output wire        ends_o         // an instruction ends with this cycle
);
  localparam [21:0] RESET_PC = 22'h3F_F800;
  localparam [21:0] INTERRUPT_PC = 22'd1;
  localparam [3:0] LINK = 4'd15;
  localparam [27:0] VERSION = 28'h53;

  reg [31:0] instruction_q;
  reg [21:0] pc_q;          // where instruction_q came from, in words
  reg        accessed_q;    // the load or store has had its turn on the bus
  reg [31:0] registers_q[0:15];
  reg [31:0] h_q;
  reg [3:0]  c_index_q;
  reg        is_long_q;
  reg [31:0] tested_q;      // Z says whether this is zero
  reg        negative_q;
  reg [1:0]  carries_q;     // C and V
  reg        entered_q;

  reg        irq_q;
  reg        enabled_q;
  reg        pending_q;
  reg        in_handler_q;
  reg [21:0] saved_pc_q;
  reg [3:0]  saved_flags_q;

  integer index;
  initial begin
    for (index = 0; index < 16; index = index + 1) registers_q[index] = 32'd0;
    {h_q, negative_q, carries_q, saved_pc_q, saved_flags_q, entered_q} = 62'd0;
    tested_q = 32'd1;
  end

  // Decoding. A store reads its data through the port that otherwise reads R[c].
  wire       is_compute = !instruction_q[31];
  wire       is_memory = instruction_q[31:30] == 2'b10;
  wire       is_branch = instruction_q[31:30] == 2'b11;
  wire       immediate = instruction_q[30];
  wire       u = instruction_q[29];
  wire       v = instruction_q[28];
  wire [3:0] a = instruction_q[27:24];
  wire [3:0] op = instruction_q[19:16];
  wire       is_control = instruction_q[31:28] == 4'b1100;
  wire       resumes = is_control && instruction_q[4];

  function [4:0] predecoded(input [31:0] word);
    predecoded = {!word[31] && word[19:16] >= 4'd10, word[31:30] == 2'b10 ? word[27:24] : word[3:0]};
  endfunction

  wire [3:0]  flags = {negative_q, tested_q == 32'd0, carries_q};
  wire [3:0]  saved_flags = entered_q ? flags : saved_flags_q;
  wire [31:0] b = registers_q[instruction_q[23:20]];
  wire [31:0] c = registers_q[c_index_q];
  wire [31:0] n = immediate ? {{16{v}}, instruction_q[15:0]} : c;

  // A long instruction borrows the ALU, so all operands pass through the long unit on their way.
  wire        is_long = is_long_q;
  wire        is_special_move = is_compute && op == 4'd0 && u;
  wire        alu_active, alu_carry, swaps, last_step, packs;
  wire [3:0]  alu_op;
  wire [4:0]  alu_count;
  wire [31:0] alu_b, alu_n, alu_result, alu_spill, long_h;
  wire [1:0]  alu_carries;
  wire [8:0]  float_head;

  risc5_long_unit long_unit (
    .clk_i, .rst_i, .active_i(is_long), .op_i(op), .u_i(u), .v_i(v),
    .b_i(b), .c_i(c), .n_i(n), .carry_i(u && carries_q[1]),
    .alu_active_o(alu_active), .alu_op_o(alu_op), .alu_b_o(alu_b), .alu_n_o(alu_n),
    .alu_count_o(alu_count), .alu_carry_o(alu_carry), .alu_result_i(alu_result), .alu_spill_i(alu_spill),
    .swap_o(swaps), .last_o(last_step), .packs_o(packs), .head_o(float_head), .h_o(long_h)
  );

  risc5_alu alu (
    .active_i(is_compute && !is_special_move && alu_active), .op_i(alu_op),
    .b_i(alu_b), .n_i(alu_n), .count_i(alu_count), .carry_i(alu_carry),
    .result_o(alu_result), .carries_o(alu_carries), .spill_o(alu_spill)
  );

  // Branches.
  function condition_holds(input [3:0] condition);
    reg       negative, zero, carry, overflow, less;
    reg [7:0] truths;
    begin
      {negative, zero, carry, overflow} = flags;
      less = negative != overflow;
      truths = {1'b1, less | zero, less, carry | zero, overflow, carry, zero, negative};
      condition_holds = truths[condition[2:0]] != condition[3];
    end
  endfunction

  wire [21:0] following_pc = pc_q + 22'd1;
  reg  [21:0] successor_pc;
  reg         links;
  always @* begin
    successor_pc = following_pc;
    links = 1'b0;
    if (is_branch) begin
      if (condition_holds(a)) begin
        successor_pc = u ? following_pc + instruction_q[21:0] : c[23:2];
        links = v;
      end
      if (resumes) successor_pc = saved_pc_q;
    end
  end

  // The bus.
  wire        accesses = is_memory && !accessed_q && !rst_i;
  wire        interrupts = pending_q && enabled_q && !in_handler_q;
  wire [21:0] pc_d = rst_i ? RESET_PC : interrupts ? INTERRUPT_PC : successor_pc;
  wire [23:0] data_address = b[23:0] + {{4{instruction_q[19]}}, instruction_q[19:0]};

  assign address_o = accesses ? data_address : {pc_d, 2'b00};
  assign load_o = accesses && !u;
  assign store_o = accesses && u;
  assign byte_o = v;
  assign store_data_o = v ? {4{c[7:0]}} : c;
  assign ends_o = !stall_i && !accesses && (!is_long || last_step);

  always @(posedge clk_i) begin
    if (rst_i || ends_o) begin
      instruction_q <= code_i;
      pc_q <= pc_d;
      {is_long_q, c_index_q} <= predecoded(code_i);
    end else if (swaps) begin
      {instruction_q[23:20], c_index_q} <= {c_index_q, instruction_q[23:20]};
    end
    if (rst_i || !stall_i) accessed_q <= accesses;
  end

  // Results and interrupts.
  always @(posedge clk_i) begin : commit
    reg [31:0] result;

    result = packs ? {float_head, alu_result[22:0]} : alu_result;
    if (is_special_move) begin
      result = result | (immediate ? {instruction_q[15:0], 16'd0} : v ? {flags, VERSION} : h_q);
    end
    if (is_branch) result = result | {8'd0, following_pc, 2'b00};
    if (is_memory) result = result | (v ? {24'd0, data_i[8 * data_address[1:0] +: 8]} : data_i);

    if (!rst_i && (ends_o || load_o && !stall_i)) begin
      if (is_compute || load_o || links) begin
        registers_q[is_branch ? LINK : a] <= result;
        {negative_q, tested_q} <= {result[31], result};
      end
      if (is_compute && op[3:1] == 3'b100) carries_q <= alu_carries;
      if (resumes) {negative_q, tested_q, carries_q} <= {saved_flags[3], 31'd0, !saved_flags[2], saved_flags[1:0]};
    end

    entered_q <= ends_o && interrupts && !rst_i;
    saved_flags_q <= saved_flags;
    irq_q <= irq_i;
    if (irq_i && !irq_q) pending_q <= 1'b1;
    if (rst_i) begin
      {enabled_q, pending_q, in_handler_q} <= 3'b000;
    end else if (ends_o) begin
      if (is_long && !op[2]) h_q <= long_h;
      if (is_control && instruction_q[5]) enabled_q <= instruction_q[0];
      if (resumes) in_handler_q <= 1'b0;
      if (interrupts) begin
        {pending_q, in_handler_q} <= 2'b01;
        saved_pc_q <= successor_pc;
      end
    end
  end
endmodule
