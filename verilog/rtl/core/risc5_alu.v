// The operations that take one cycle: MOV, shifts, logic, ADD and SUB. Purely combinational.
//
// A bit of the result is that of rotated_o where kept_o is set, and else fill_o OR that of rest_o.
// The rotation is ready last, so users join it to everything else in their last gate.
`default_nettype none
module risc5_alu (
  input  wire        active_i,   // without it the result is zero
  input  wire [3:0]  op_i,
  input  wire [31:0] b_i,
  input  wire [31:0] n_i,
  input  wire [4:0]  count_i,    // the second operand of a shift
  input  wire        carry_i,    // added or subtracted as well

  output reg  [31:0] rotated_o,
  output reg  [31:0] kept_o,
  output reg         fill_o,
  output reg  [31:0] rest_o,
  output reg  [1:0]  carries_o   // C and V of ADD and SUB
);
  localparam [1:0] MOV = 2'd0, ASR = 2'd2, ROR = 2'd3, IOR = 2'd2, XOR = 2'd3;  // the low bits
  localparam [3:0] ANN = 4'd5, SUB = 4'd9;

  function [31:0] rotated_right(input [31:0] value, input [4:0] count);
    begin
      rotated_right = value;
      if (count[0]) rotated_right = {rotated_right[0], rotated_right[31:1]};
      if (count[1]) rotated_right = {rotated_right[1:0], rotated_right[31:2]};
      if (count[2]) rotated_right = {rotated_right[3:0], rotated_right[31:4]};
      if (count[3]) rotated_right = {rotated_right[7:0], rotated_right[31:8]};
      if (count[4]) rotated_right = {rotated_right[15:0], rotated_right[31:16]};
    end
  endfunction

  // As gates, so that the lowest bit, which is needed first, does not wait for a carry chain.
  function [4:0] negated(input [4:0] count);
    negated = count ^ {|count[3:0], |count[2:0], |count[1:0], count[0], 1'b0};
  endfunction

  always @* begin : compute
    reg [31:0] n;
    reg        carry;

    {kept_o, fill_o, rest_o} = 65'd0;
    {rotated_o, carries_o, n, carry} = {67{1'bx}};
    if (active_i) begin
      n = op_i == SUB || op_i == ANN ? ~n_i : n_i;
      if (op_i[3]) begin
        // SUB adds the complement, with both carries inverted.
        {carry, rest_o} = {1'b0, b_i} + {1'b0, n} + {32'd0, carry_i != op_i[0]};
        carries_o = {carry != op_i[0], b_i[31] == n[31] && rest_o[31] != b_i[31]};
      end else if (op_i[2]) begin
        rest_o = op_i[1:0] == IOR ? b_i | n : op_i[1:0] == XOR ? b_i ^ n : b_i & n;
      end else if (op_i[1:0] == MOV) begin
        rest_o = n;
      end else begin
        // Each shift is a rotation, of which LSL and ASR replace some bits.
        rotated_o = rotated_right(b_i, op_i[1] ? count_i : negated(count_i));
        if (op_i[1:0] == ROR) kept_o = 32'hFFFF_FFFF;
        else if (op_i[1]) kept_o = 32'hFFFF_FFFF >> count_i;
        else kept_o = 32'hFFFF_FFFF << count_i;
        fill_o = op_i[1:0] == ASR && b_i[31];
      end
    end
  end
endmodule
