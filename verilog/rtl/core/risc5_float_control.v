// Signs, exponents and special cases of floating point, in step with risc5_long_unit.
//
// x and y arrive as b_i and c_i. For the second step of FAD they are swapped, if need be, so that
// the one with the lesser exponent is b_i, which the ALU can shift.
`default_nettype none
module risc5_float_control (
  input  wire        clk_i,
  input  wire        rst_i,
  input  wire        active_i,
  input  wire [2:0]  op_i,
  input  wire        from_integer_i,      // FAD's x is an integer
  input  wire        to_integer_i,        // FAD's result is an integer
  input  wire        first_i,
  input  wire        second_i,
  input  wire        closing_i,
  input  wire        last_i,

  input  wire [31:0] b_i,
  input  wire [31:0] c_i,
  input  wire        below_one_i,         // second step of FDV: x's significand is less than y's
  input  wire        sum_grown_i,         // closing step of FML: the product is 2 or more
  input  wire        sum_sign_i,          // closing step of FAD
  input  wire [24:0] unrounded_i,         // likewise: the magnitude of the sum
  input  wire        rounds_up_i,         // likewise: one is added to that
  input  wire [24:0] magnitude_i,         // last step of FAD: the rounded magnitude

  output reg         swap_o,
  output reg  [1:0]  b_top_o,             // bits 31..24 and bit 23 of each significand
  output reg  [1:0]  n_top_o,
  output reg         lesser_negative_o,   // FAD's terms are to be negated
  output reg         greater_negative_o,
  output wire [4:0]  distance_o,          // to shift right by, in the second and last step

  // For the last step.
  output reg         passes_x_o,          // the result is x as it stands
  output reg         is_zero_o,           // the fraction is zero
  output reg         overflows_o,
  output reg  [8:0]  head_o               // sign and exponent
);
  localparam [7:0] INTEGER_EXPONENT = 8'd150;  // at which the lowest bit of a fraction counts 1
  localparam [1:0] LEADING_ONE = 2'b01;

  wire adds = op_i[2:1] == 2'b10;
  wire divides = op_i[1:0] == 2'b11;

  reg [8:0] exponent_q;   // of the result, once distance_q is added
  reg [5:0] distance_q;
  reg       carried_q;    // FAD's rounding has moved the highest one
  reg       sign_q;
  reg       swapped_q;
  reg       vanishes_q;   // the result is zero whatever its exponent
  reg       infinite_q;   // FDV by zero

  assign distance_o = distance_q[4:0];

  // How far to rotate right to bring the highest one of magnitude to bit 23; -24 if there is none.
  function [5:0] normalizing_distance(input [24:0] magnitude);
    begin
      if (magnitude[24:23] != 2'd0) normalizing_distance = {5'd0, magnitude[24]};
      else if (magnitude[22:15] != 8'd0) normalizing_distance = {3'b111, highest(magnitude[22:16])};
      else if (magnitude[14:7] != 8'd0) normalizing_distance = {3'b110, highest(magnitude[14:8])};
      else normalizing_distance = {3'b101, highest(magnitude[6:0])};
    end
  endfunction

  function [2:0] highest(input [7:1] bits);
    highest = bits[7] ? 3'd7 : bits[6] ? 3'd6 : bits[5] ? 3'd5 : bits[4] ? 3'd4
            : bits[3] ? 3'd3 : bits[2] ? 3'd2 : {2'd0, bits[1]};
  endfunction

  // The sum of the exponents plus one for FML, their difference for the others.
  reg [8:0] combined;
  always @* begin : combine
    reg [7:0] x_exponent;
    reg [8:0] exponent;

    {combined, x_exponent, exponent, is_zero_o, overflows_o, head_o} = {37{1'bx}};
    swap_o = 1'b0;
    if (active_i) begin
      x_exponent = adds && from_integer_i ? INTEGER_EXPONENT : b_i[30:23];
      combined = {1'b0, x_exponent} + ({1'b0, c_i[30:23]} ^ {9{adds || divides}}) + 9'd1;
      swap_o = adds && (first_i ? !combined[8] : second_i && swapped_q);

      // Exponents of 384 and more stand for the negative ones.
      exponent = exponent_q + {{3{distance_q[5]}}, distance_q} + {8'd0, carried_q};
      overflows_o = exponent[8];
      is_zero_o = vanishes_q || adds && magnitude_i == 25'd0 || exponent[8] && (adds || exponent[7]) && !infinite_q;
      head_o = is_zero_o ? 9'd0 : {sign_q, exponent[7:0] | {8{exponent[8] || infinite_q}}};
      is_zero_o = is_zero_o || infinite_q;
    end
  end

  always @(posedge clk_i) begin : prepare
    reg       x_is_null, y_is_null, y_sign, y_is_signed;
    reg [2:0] x_term, y_term;  // whether to negate it, and its top
    reg [7:0] apart;

    if (active_i && first_i) begin
      x_is_null = b_i[30:0] == 31'd0;
      y_is_null = c_i[30:0] == 31'd0;
      swapped_q <= swap_o;
      sign_q <= b_i[31] != c_i[31];
      exponent_q <= combined + (divides ? 9'd128 : -9'd128);
      vanishes_q <= b_i[30:23] == 8'd0 || !divides && c_i[30:23] == 8'd0;
      infinite_q <= divides && c_i[30:23] == 8'd0;

      if (adds) begin
        // An integer is in two's complement already, and a negative zero counts as one too.
        y_sign = c_i[31] != op_i[0];
        y_is_signed = from_integer_i || to_integer_i && c_i[22:0] == 23'd0;
        x_term = from_integer_i ? {1'b0, b_i[31], b_i[23]}
                                : {b_i[31], 1'b0, to_integer_i || !x_is_null};
        y_term = {y_sign && !y_is_signed, y_sign && y_is_signed, !from_integer_i && !to_integer_i};
        {lesser_negative_o, b_top_o} <= swap_o ? y_term : x_term;
        {greater_negative_o, n_top_o} <= swap_o ? x_term : y_term;

        apart = swap_o ? combined[7:0] : -combined[7:0];
        distance_q <= {1'b0, apart[7:5] != 3'd0 ? 5'd31 : apart[4:0]};
        vanishes_q <= x_is_null && (from_integer_i || y_is_null);
        passes_x_o <= y_is_null && !x_is_null && !to_integer_i;
      end
    end

    if (active_i && second_i) begin
      if (adds) exponent_q <= {1'b0, swapped_q && from_integer_i ? INTEGER_EXPONENT : c_i[30:23]};
      distance_q <= below_one_i ? -6'd2 : -6'd1;
    end

    // Rounding moves the highest one only if all bits below it are ones. That leaves a fraction of
    // zeros however it is rotated, so the distance need not wait for the rounding.
    if (active_i && closing_i) begin
      carried_q <= adds && rounds_up_i && (unrounded_i >> 1 & ~unrounded_i) == 25'd0;
      if (adds) begin
        distance_q <= normalizing_distance(unrounded_i);
        sign_q <= sum_sign_i != greater_negative_o;
      end else if (!divides) begin
        distance_q <= {5'd0, sum_grown_i};
      end
    end

    if (last_i || rst_i) {b_top_o, n_top_o, passes_x_o} <= {LEADING_ONE, LEADING_ONE, 1'b0};
  end
endmodule
