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

  reg [31:0] instruction_q;
  reg [21:0] pc_q;          // where instruction_q came from, in words
  reg        accessed_q;    // the load or store has had its turn on the bus
  reg [31:0] registers_q[0:15];
  reg [31:0] h_q;
  reg [3:0]  flags_q;       // N, Z, C, V

  reg        irq_q;
  reg        enabled_q;
  reg        pending_q;
  reg        in_handler_q;
  reg [21:0] saved_pc_q;
  reg [3:0]  saved_flags_q;

  integer index;
  initial begin
    for (index = 0; index < 16; index = index + 1) registers_q[index] = 32'd0;
    {h_q, flags_q, saved_pc_q, saved_flags_q} = 62'd0;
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

  wire [3:0]  c_index = is_memory ? a : instruction_q[3:0];
  wire [31:0] b = registers_q[instruction_q[23:20]];
  wire [31:0] c = registers_q[c_index];
  wire [31:0] n = immediate ? {{16{v}}, instruction_q[15:0]} : c;

  // The units. Each gives zero when the instruction is not its own.
  wire       is_long = is_compute && op >= 4'd10;
  wire       is_float_add = is_long && op[2:1] == 2'b10;
  wire       is_iterative = is_long && op[1];
  wire       first_step;
  wire       sign_step;
  wire       last_step;
  risc5_sequencer sequencer (
    .clk_i, .rst_i,
    .active_i(is_long), .op_i(op[2:0]),
    .first_o(first_step), .sign_o(sign_step), .last_o(last_step)
  );

  wire [31:0] alu_result;
  wire [1:0]  alu_carries;
  risc5_alu alu (
    .active_i(is_compute), .op_i(op), .immediate_i(immediate), .u_i(u), .v_i(v),
    .b_i(b), .n_i(n), .h_i(h_q), .flags_i(flags_q),
    .result_o(alu_result), .carries_o(alu_carries)
  );

  wire [31:0] iterative_result;
  wire [31:0] iterative_h;
  risc5_muldiv muldiv (
    .clk_i,
    .active_i(is_iterative), .first_i(first_step), .sign_i(sign_step), .last_i(last_step),
    .float_i(op[2]), .divide_i(op[0]), .unsigned_i(u), .b_i(b), .n_i(n), .c_i(c),
    .result_o(iterative_result), .h_o(iterative_h)
  );

  wire [31:0] float_sum;
  risc5_float_adder float_adder (
    .clk_i,
    .active_i(is_float_add), .subtract_i(op[0]), .from_integer_i(u), .to_integer_i(v),
    .x_i(b), .y_i(c), .result_o(float_sum)
  );

  // Branches.
  function condition_holds(input [3:0] condition, input [3:0] flags);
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
      if (condition_holds(a, flags_q)) begin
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
    end
    if (rst_i || !stall_i) accessed_q <= accesses;
  end

  // Results and interrupts.
  always @(posedge clk_i) begin : commit
    reg [31:0] result;
    reg [3:0]  flags;

    result = alu_result | iterative_result | float_sum;
    if (is_branch) result = result | {8'd0, following_pc, 2'b00};
    if (is_memory) result = result | (v ? {24'd0, data_i[8 * data_address[1:0] +: 8]} : data_i);

    flags = {flags_q[3:2], alu_carries};
    if (is_compute || load_o || links) flags[3:2] = {result[31], result == 32'd0};
    if (resumes) flags = saved_flags_q;

    if (!rst_i && (ends_o || load_o && !stall_i)) begin
      if (is_compute || load_o || links) registers_q[is_branch ? LINK : a] <= result;
      flags_q <= flags;
    end

    irq_q <= irq_i;
    if (irq_i && !irq_q) pending_q <= 1'b1;
    if (rst_i) begin
      {enabled_q, pending_q, in_handler_q} <= 3'b000;
    end else if (ends_o) begin
      if (is_iterative && !op[2]) h_q <= iterative_h;
      if (is_control && instruction_q[5]) enabled_q <= instruction_q[0];
      if (resumes) in_handler_q <= 1'b0;
      if (interrupts) begin
        {pending_q, in_handler_q} <= 2'b01;
        saved_pc_q <= successor_pc;
        saved_flags_q <= flags;
      end
    end
  end
endmodule
