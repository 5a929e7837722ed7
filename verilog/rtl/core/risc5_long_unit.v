// The datapath of all long instructions: one adder with a double-length shift register, one
// incrementer, and the ALU, which is idle meanwhile and is borrowed. Operands stay in the register
// file until the last step.
//
//         First step              Rounds                      Closing step      Last step, in the ALU
//   MUL   low := B                32 x add, shift right       (a round)         low
//   DIV   low := |B|              32 x shift left, subtract   (a round)         low + correction
//   FML   low := x                24 x add, shift right       and round to low  normalize low
//   FDV   high := x - y (ALU)     24 x shift left, subtract   the rounding bit  low + that bit
//   FAD   compare exponents       high := lesser >> d (ALU)   add, round to low normalize low
//
// Here x and y are significands, with the leading one at bit 23. risc5_float_control deals with
// signs and exponents.
`default_nettype none
module risc5_long_unit (
  input  wire        clk_i,
  input  wire        rst_i,
  input  wire        active_i,
  input  wire [3:0]  op_i,
  input  wire        u_i,
  input  wire        v_i,
  input  wire [31:0] b_i,
  input  wire [31:0] c_i,
  input  wire [31:0] n_i,
  input  wire        carry_i,

  // What the ALU is to do. Unless active_i, these repeat the inputs above.
  output reg         alu_active_o,
  output reg  [3:0]  alu_op_o,
  output reg  [31:0] alu_b_o,
  output reg  [31:0] alu_n_o,
  output wire [4:0]  alu_count_o,
  output reg         alu_carry_o,
  input  wire [31:0] alu_result_i,
  input  wire [31:0] alu_spill_i,

  output wire        swap_o,   // b_i and c_i are to change places at the end of this cycle
  output wire        last_o,   // the ALU has the result
  output reg         packs_o,  // head_o replaces bits 31..23 of it
  output wire [8:0]  head_o,
  output reg  [31:0] h_o       // valid in the last step of MUL and DIV
);
  localparam [3:0] ASR = 4'd2, ROR = 4'd3, ADD = 4'd8, SUB = 4'd9;

  wire is_float = op_i[2];
  wire adds = !op_i[1];
  wire multiplies = op_i[1:0] == 2'b10;
  wire divides = op_i[1:0] == 2'b11;

  wire first, second, closes_next, closing;
  risc5_sequencer sequencer (
    .clk_i, .rst_i, .active_i, .op_i(op_i[2:0]),
    .first_o(first), .second_o(second), .closes_next_o(closes_next), .closing_o(closing), .last_o
  );

  reg [31:0] high_q;
  reg [31:0] low_q;
  reg [31:0] operand_q;   // to be added to high_q
  reg        carry_q;     // likewise
  reg        doubles_q;   // high_q is shifted left before that
  reg        negated_q;   // DIV works on -B
  reg        round_q;     // FDV rounds up
  reg        guard_q;     // the bit below FAD's high_q
  reg        sticky_q;    // whether any further bit is set

  wire [1:0] b_top, n_top;
  wire       lesser_negative, greater_negative, passes_x, is_zero, overflows;
  wire [4:0] distance;

  reg [31:0] partial;
  reg [32:0] sum;
  reg [31:0] flipped;
  reg        increment;
  reg [31:0] adjusted;
  always @* begin : add
    reg carry, guard, negate;

    {partial, sum, flipped, adjusted, h_o, carry, guard, negate, increment} = {165{1'bx}};
    if (active_i) begin
      // FAD adds magnitudes, so its sum has the wrong sign if the greater term is negative. A
      // negative lesser term is rounded down, which makes its magnitude larger.
      carry = lesser_negative ? sticky_q == greater_negative : greater_negative;
      guard = guard_q != carry;
      carry = adds ? guard_q && carry : carry_q;

      partial = doubles_q ? {high_q[30:0], low_q[31] && !is_float} : high_q;
      sum = {high_q[31], partial} + {operand_q[31], operand_q} + {32'd0, carry};

      if (first) {negate, increment} = {2{divides && !u_i && b_i[31]}};
      else if (!adds) {negate, increment} = {1'b0, sum[24] || low_q[31]};
      else if (v_i) {negate, increment} = {greater_negative, greater_negative && !guard};
      else {negate, increment} = {sum[26], sum[26] || guard};
      flipped = (first ? b_i : sum[31:0]) ^ {32{negate}};
      adjusted = flipped + {31'd0, increment};

      // For a negative B the rest is n - high_q, unless that is n.
      h_o = negated_q && high_q != 32'd0 ? ~sum[31:0] : high_q;
    end
  end

  risc5_float_control float_control (
    .clk_i, .rst_i, .active_i, .op_i(op_i[2:0]), .from_integer_i(u_i), .to_integer_i(v_i),
    .first_i(first), .second_i(second), .closing_i(closing), .last_i(last_o),
    .b_i, .c_i, .sum_sign_i(sum[26]), .sum_grown_i(sum[24]), .below_one_i(high_q[31]),
    .unrounded_i(flipped[24:0]), .rounds_up_i(increment), .magnitude_i(low_q[24:0]),
    .swap_o, .b_top_o(b_top), .n_top_o(n_top),
    .lesser_negative_o(lesser_negative), .greater_negative_o(greater_negative),
    .distance_o(distance), .passes_x_o(passes_x), .is_zero_o(is_zero), .overflows_o(overflows),
    .head_o
  );

  // The second operand, with a significand in place of a floating-point number.
  wire [31:0] operand = is_float ? {{8{n_top[1]}}, n_top[0], c_i[22:0]} : n_i;

  assign alu_count_o = second || last_o ? distance : n_i[4:0];

  always @* begin
    {alu_active_o, alu_op_o, alu_b_o, alu_n_o, alu_carry_o} = {1'b1, op_i, b_i, n_i, carry_i};
    packs_o = 1'b0;
    if (last_o && !passes_x) alu_b_o = low_q;
    if (active_i) begin
      alu_carry_o = 1'b0;
      if (!last_o) begin
        alu_op_o = adds ? ASR : SUB;
        alu_b_o[31:23] = {{8{b_top[1]}}, b_top[0]};
        alu_n_o = operand;
      end else begin
        packs_o = is_float && !(adds && (v_i || passes_x));
        alu_active_o = !(packs_o && is_zero);
        alu_op_o = packs_o && !divides ? ROR : ADD;
        alu_n_o = 32'd0;
        alu_carry_o = is_float ? round_q : negated_q && high_q == 32'd0;
      end
    end
  end

  always @(posedge clk_i) if (active_i) begin : round
    reg subtracts, counts, differ;

    // The last bit of a signed multiplier weighs negative, and that of a significand is implied.
    // The first round of FDV makes up for a subtraction that went too far.
    subtracts = divides ? !(is_float && first) : !is_float && closes_next && !u_i;
    counts = !multiplies || (first ? b_i[0] : low_q[1] || is_float && closes_next);
    operand_q <= counts ? operand ^ {32{subtracts}} : 32'd0;
    carry_q <= counts && subtracts && !closing;
    doubles_q <= divides && !closing;
    if (first) negated_q <= divides && !is_float && !u_i && b_i[31];
    round_q <= divides && !sum[31] && !overflows;

    differ = adds && lesser_negative != greater_negative;
    guard_q <= alu_spill_i[31] != differ;
    sticky_q <= alu_spill_i[30:0] != 31'd0;

    if (first && !(is_float && divides)) high_q <= 32'd0;
    else if (!(is_float && divides && second && !high_q[31])) begin
      if (first || adds) high_q <= alu_result_i ^ {32{differ}};
      else if (multiplies) high_q <= sum[32:1];
      else high_q <= sum[31] ? partial : sum[31:0];
    end

    if (!(is_float && divides && closing)) begin
      if (first || is_float && closing) low_q <= adjusted;
      else if (multiplies) low_q <= {sum[0], low_q[31:1]};
      else low_q <= {low_q[30:0], sum[31] == negated_q};
    end
  end
endmodule
