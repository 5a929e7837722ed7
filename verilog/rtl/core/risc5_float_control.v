// Signs, exponents and special cases of floating point, in step with risc5_long_unit.
//
// x and y arrive as b_i and c_i. For the second step of FAD they are swapped, if need be, so that
// the one with the lesser exponent is b_i, which the ALU can shift.
`default_nettype none
module risc5_float_control (
  input  wire        clk_i,
  input  wire        rst_i,
  input  wire        active_i,
  input  wire [1:0]  op_i,
  input  wire        from_integer_i,      // FAD's x is an integer
  input  wire        to_integer_i,        // FAD's result is an integer
  input  wire        first_i,
  input  wire        second_i,
  input  wire        last_i,
  input  wire [31:0] b_i,
  input  wire [31:0] c_i,

  output reg         swap_o,
  output reg  [1:0]  b_top_o,             // bits 31..24 and bit 23 of each significand
  output reg  [1:0]  c_top_o,
  output reg  [4:0]  distance_o,          // between FAD's exponents
  output reg         lesser_negative_o,   // FAD's terms are to be negated
  output reg         greater_negative_o,

  // For the last step.
  input  wire [24:0] magnitude_i,         // FAD's rounded sum
  input  wire        negated_i,           // it was negative before that
  input  wire [5:0]  rotation_i,          // signed; both are added to the exponent
  input  wire        carried_i,
  output reg         passes_x_o,          // the result is x as it stands
  output reg         no_fraction_o,       // the result's fraction is zero
  output reg         overflows_o,
  output reg  [8:0]  head_o               // sign and exponent
);
  localparam [7:0] INTEGER_EXPONENT = 8'd150;  // at which the lowest bit of a fraction counts 1
  localparam [1:0] LEADING_ONE = 2'b01;

  wire adds = !op_i[1];
  wire divides = op_i == 2'b11;

  reg [8:0] exponent_q;
  reg       swapped_q;
  reg       vanishes_q;  // the result is zero whatever its exponent
  reg       infinite_q;  // FDV by zero

  reg [8:0] combined;    // the sum of the exponents plus one for FML, else their difference

  function [7:0] x_exponent(input [7:0] field);
    x_exponent = adds && from_integer_i ? INTEGER_EXPONENT : field;
  endfunction

  always @* begin : exponents
    reg [8:0] exponent;
    reg       is_zero, sign;

    {combined, exponent, is_zero, sign, no_fraction_o, overflows_o, head_o} = {31{1'bx}};
    swap_o = 1'b0;
    if (active_i) begin
      combined = {1'b0, x_exponent(b_i[30:23])}
               + ({1'b0, c_i[30:23]} ^ {9{adds || divides}}) + 9'd1;
      swap_o = adds && (first_i ? !combined[8] : second_i && swapped_q);

      // FAD gives zero for any exponent out of range. For the others, 384 and more are negative.
      exponent = exponent_q + {{3{rotation_i[5]}}, rotation_i} + {8'd0, carried_i};
      overflows_o = exponent[8];
      is_zero = vanishes_q || adds && magnitude_i == 25'd0
                || exponent[8] && (adds || exponent[7]) && !infinite_q;
      sign = adds ? negated_i != greater_negative_o : b_i[31] != c_i[31];
      head_o = is_zero ? 9'd0 : {sign, exponent[7:0] | {8{overflows_o || infinite_q}}};
      no_fraction_o = is_zero || infinite_q;
    end
  end

  always @(posedge clk_i) begin : prepare
    reg       x_is_null, y_is_null, y_sign, y_is_signed;
    reg [2:0] x_term, y_term;  // whether to negate it, and its top
    reg [7:0] apart;

    if (rst_i || last_i) begin
      {b_top_o, c_top_o, passes_x_o} <= {LEADING_ONE, LEADING_ONE, 1'b0};
    end else if (active_i && !adds) begin
      exponent_q <= combined + (divides ? 9'd128 : -9'd128);
      vanishes_q <= b_i[30:23] == 8'd0 || !divides && c_i[30:23] == 8'd0;
      infinite_q <= divides && c_i[30:23] == 8'd0;
    end else if (active_i && first_i) begin
      // An integer is in two's complement already, and a negative zero counts as one too. A null x
      // adds nothing, so that y comes through.
      x_is_null = b_i[30:0] == 31'd0;
      y_is_null = c_i[30:0] == 31'd0;
      y_sign = c_i[31] != op_i[0];
      y_is_signed = from_integer_i || to_integer_i && c_i[22:0] == 23'd0;
      x_term = from_integer_i ? {1'b0, b_i[31], b_i[23]}
                              : {b_i[31], 1'b0, to_integer_i || !x_is_null};
      y_term = {y_sign && !y_is_signed, y_sign && y_is_signed, !from_integer_i && !to_integer_i};
      {lesser_negative_o, b_top_o} <= swap_o ? y_term : x_term;
      {greater_negative_o, c_top_o} <= swap_o ? x_term : y_term;

      apart = swap_o ? combined[7:0] : c_i[30:23] - x_exponent(b_i[30:23]);
      distance_o <= apart[7:5] != 3'd0 ? 5'd31 : apart[4:0];
      swapped_q <= swap_o;
      vanishes_q <= x_is_null && (from_integer_i || y_is_null);
      infinite_q <= 1'b0;
      passes_x_o <= y_is_null && !x_is_null && !to_integer_i;
    end else if (active_i && second_i) begin
      exponent_q <= {1'b0, swapped_q && from_integer_i ? INTEGER_EXPONENT : c_i[30:23]};
    end
  end
endmodule
