// MUL, DIV, FML and FDV on one adder and one double-length shift register, a bit each cycle.
//
// The operands are loaded in the first step and must stay as they are until the last.
//
//          Rounds   high_q at the start   low_q at the start   operand_q
//   MUL    32       0                     B                    n
//   DIV    32       0                     |B|                  n
//   FML    24       0                     x's significand      y's significand
//   FDV    25       x's significand       (unused)             y's, doubled unless it is the larger
//
// Multiplying adds if the lowest bit is set, then shifts right. Dividing shifts left, then
// subtracts if that leaves no negative rest.
`default_nettype none
module risc5_muldiv (
  input  wire        clk_i,
  input  wire        active_i,
  input  wire        first_i,     // the steps, from risc5_sequencer
  input  wire        sign_i,
  input  wire        last_i,

  input  wire        float_i,
  input  wire        divide_i,
  input  wire        unsigned_i,  // B has no sign
  input  wire [31:0] b_i,         // B or x
  input  wire [31:0] n_i,         // the integer instructions' second operand
  input  wire [31:0] c_i,         // y

  output reg  [31:0] result_o,    // zero except in the last step
  output reg  [31:0] h_o          // valid in the last step of MUL and DIV
);
  reg [31:0] high_q;
  reg [31:0] low_q;
  reg [31:0] operand_q;   // inverted when subtract_q is set
  reg        subtract_q;
  reg        negated_q;   // DIV works on -B
  reg [8:0]  exponent_q;  // of FDV's result, or of FML's if the product stays below 2

  always @(posedge clk_i) if (active_i) begin : round
    reg        subtract, negate, x_is_larger, keep;
    reg [31:0] operand;
    reg [32:0] partial, sum;

    subtract = divide_i || sign_i && !unsigned_i;
    x_is_larger = divide_i && b_i[22:0] >= c_i[22:0];
    if (!float_i) operand = n_i;
    else operand = x_is_larger ? {8'd1, c_i[22:0], 1'b0} : {9'd1, c_i[22:0]};
    operand_q <= operand ^ {32{subtract}};
    subtract_q <= subtract;

    if (first_i) begin
      negate = divide_i && !float_i && !unsigned_i && b_i[31];
      negated_q <= negate;
      high_q <= float_i && divide_i ? {9'd1, b_i[22:0]} : 32'd0;
      low_q <= (b_i ^ {32{negate}}) + {31'd0, negate} | {8'd0, float_i, 23'd0};
      exponent_q <= {1'b0, b_i[30:23]} + ({1'b0, c_i[30:23]} ^ {9{divide_i}})
                    + (divide_i ? 9'd127 : -9'd127) + {8'd0, x_is_larger};
    end else begin
      partial = {high_q[31], divide_i ? {high_q[30:0], low_q[31] && !float_i} : high_q};
      sum = partial + {operand_q[31], operand_q} + {32'd0, subtract_q};
      keep = divide_i ? !sum[31] : low_q[0];
      if (keep) partial = sum;
      {high_q, low_q} <= divide_i ? {partial[31:0], low_q[30:0], keep} : {partial, low_q[31:1]};
    end
  end

  // Exponents of 384 and more stand for the negative ones.
  function [31:0] float_result(input [7:0] x_exponent, input [7:0] y_exponent, input sign);
    reg        grown, too_large;
    reg [8:0]  exponent;
    reg [23:0] guarded;  // the fraction and one more bit
    reg [22:0] fraction;
    begin
      grown = !divide_i && high_q[23];
      exponent = exponent_q + {8'd0, grown};
      too_large = exponent[8];
      if (divide_i) guarded = {low_q[23:1], low_q[0] && !exponent_q[8]};
      else guarded = grown ? {high_q[22:0], low_q[31]} : {high_q[21:0], low_q[31:30]};
      fraction = guarded[23:1] + {22'd0, guarded[0]};

      if (x_exponent == 8'd0) float_result = 32'd0;
      else if (y_exponent == 8'd0) float_result = divide_i ? {sign, 8'hFF, 23'd0} : 32'd0;
      else if (exponent[8:7] == 2'b11) float_result = 32'd0;
      else float_result = {sign, too_large ? 8'hFF : exponent[7:0], fraction};
    end
  endfunction

  // For a negative B the quotient rounds down and the rest stays positive.
  always @* begin
    result_o = 32'd0;
    h_o = high_q;
    if (active_i && last_i) begin
      if (float_i) result_o = float_result(b_i[30:23], c_i[30:23], b_i[31] != c_i[31]);
      else result_o = (low_q ^ {32{negated_q}}) + {31'd0, negated_q && high_q == 32'd0};
      if (negated_q && high_q != 32'd0) h_o = ~(high_q + operand_q);
    end
  end
endmodule
