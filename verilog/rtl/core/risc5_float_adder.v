// FAD and FSB, with their variants FLT and FLOOR. A pipeline: the result is valid in the fourth
// cycle with the same inputs.
//
//   Cycle 1   give the significands their signs, and order them by exponent
//   Cycle 2   align the lesser and add
//   Cycle 3   take the magnitude, round, and normalize by 16, 8 and 4 bits
//   Cycle 4   normalize by 2 and 1 bits, and pack
`default_nettype none
module risc5_float_adder (
  input  wire        clk_i,
  input  wire        active_i,
  input  wire        subtract_i,
  input  wire        from_integer_i,  // x is an integer
  input  wire        to_integer_i,    // the result is an integer
  input  wire [31:0] x_i,
  input  wire [31:0] y_i,

  output reg  [31:0] result_o         // zero unless active_i
);
  localparam [7:0] INTEGER_EXPONENT = 8'd150;  // at which the lowest bit of a fraction counts 1

  reg [25:0] greater_q;    // signed, with one guard bit
  reg [25:0] lesser_q;
  reg [4:0]  distance_q;
  reg [7:0]  exponent_q;   // the greater one
  reg        x_is_null_q;
  reg        y_is_null_q;
  reg [26:0] total_q;
  reg [24:0] magnitude_q;
  reg [2:0]  nibbles_q;    // by which magnitude_q has been shifted

  function [25:0] term(input sign, input leading_one, input [22:0] fraction);
    reg negate;
    begin
      negate = sign && !from_integer_i;
      term = {sign, ({leading_one, fraction} ^ {24{negate}}) + {23'd0, negate}, 1'b0};
    end
  endfunction

  always @(posedge clk_i) if (active_i) begin : order
    reg [7:0]  x_exponent, distance;
    reg [8:0]  difference;
    reg [25:0] x_term, y_term;

    x_exponent = from_integer_i ? INTEGER_EXPONENT : x_i[30:23];
    x_term = term(x_i[31], !from_integer_i || x_i[23], x_i[22:0]);
    y_term = term(y_i[31] != subtract_i, !from_integer_i && !to_integer_i, y_i[22:0]);
    difference = {1'b0, x_exponent} - {1'b0, y_i[30:23]};
    if (difference[8]) begin
      {greater_q, lesser_q, exponent_q} <= {y_term, x_term, y_i[30:23]};
      distance = y_i[30:23] - x_exponent;
    end else begin
      {greater_q, lesser_q, exponent_q} <= {x_term, y_term, x_exponent};
      distance = difference[7:0];
    end
    distance_q <= distance[7:5] != 3'd0 ? 5'd31 : distance[4:0];
    x_is_null_q <= x_i[30:0] == 31'd0;
    y_is_null_q <= y_i[30:0] == 31'd0;
  end

  always @(posedge clk_i) if (active_i) begin : add
    reg [25:0] aligned;

    aligned = $signed(lesser_q) >>> distance_q;
    total_q <= {greater_q[25], greater_q} + {aligned[25], aligned};
  end

  always @(posedge clk_i) if (active_i) begin : round
    reg [24:0] magnitude;
    reg [2:0]  nibbles;

    // (|total| + 1) / 2. The magnitude of a negative total is its complement plus one.
    magnitude = (total_q[25:1] ^ {25{total_q[26]}}) + {24'd0, total_q[26] || total_q[0]};
    nibbles[2] = magnitude[24:9] == 16'd0;
    if (nibbles[2]) magnitude = magnitude << 16;
    nibbles[1] = magnitude[24:17] == 8'd0;
    if (nibbles[1]) magnitude = magnitude << 8;
    nibbles[0] = magnitude[24:21] == 4'd0;
    if (nibbles[0]) magnitude = magnitude << 4;
    {magnitude_q, nibbles_q} <= {magnitude, nibbles};
  end

  function [31:0] packed_sum(input sign, input [24:0] unnormalized);
    reg [24:0] magnitude;
    reg [1:0]  bits;
    reg [8:0]  exponent;
    begin
      magnitude = unnormalized;
      bits[1] = magnitude[24:23] == 2'd0;
      if (bits[1]) magnitude = magnitude << 2;
      bits[0] = !magnitude[24];
      if (bits[0]) magnitude = magnitude << 1;
      exponent = {1'b0, exponent_q} + 9'd1 - {4'd0, nibbles_q, bits};
      packed_sum = magnitude[24] && !exponent[8] ? {sign, exponent[7:0], magnitude[23:1]} : 32'd0;
    end
  endfunction

  always @* begin
    result_o = 32'd0;
    if (active_i) begin
      if (to_integer_i) result_o = {{6{total_q[26]}}, total_q[26:1]};
      else if (!x_is_null_q) result_o = y_is_null_q ? x_i : packed_sum(total_q[26], magnitude_q);
      else if (!y_is_null_q && !from_integer_i) result_o = {y_i[31] != subtract_i, y_i[30:0]};
    end
  end
endmodule
