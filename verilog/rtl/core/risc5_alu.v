// The operations that take one cycle: MOV, shifts, logic, ADD and SUB. Purely combinational.
`default_nettype none
module risc5_alu (
  input  wire        active_i,
  input  wire [3:0]  op_i,
  input  wire [31:0] b_i,
  input  wire [31:0] n_i,
  input  wire [4:0]  count_i,    // the second operand of a shift
  input  wire        carry_i,    // added or subtracted as well

  output reg  [31:0] result_o,   // zero unless active_i
  output reg  [1:0]  carries_o,  // C and V of ADD and SUB
  output reg  [31:0] spill_o     // what ASR shifts out, from the top down
);
  localparam [3:0] MOV = 4'd0, LSL = 4'd1, ASR = 4'd2, ROR = 4'd3;
  localparam [3:0] AND = 4'd4, ANN = 4'd5, IOR = 4'd6, XOR = 4'd7, SUB = 4'd9;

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

  always @* begin : compute
    reg [31:0] n, rotated, kept;
    reg [32:0] sum;
    reg [4:0]  count;

    n = op_i == SUB || op_i == ANN ? ~n_i : n_i;
    {result_o, carries_o, spill_o, rotated, kept, sum, count} = {66'd0, {102{1'bx}}};
    carries_o = 2'bxx;
    spill_o = 32'bx;
    if (active_i) begin
      case (op_i)
        MOV:      result_o = n;
        AND, ANN: result_o = b_i & n;
        IOR:      result_o = b_i | n;
        XOR:      result_o = b_i ^ n;
        // Every shift is a rotation of which some bits are replaced.
        LSL, ASR, ROR: begin
          count = count_i ^ {5{!op_i[1]}} & {|count_i[3:0], |count_i[2:0], |count_i[1:0], count_i[0], 1'b0};
          rotated = rotated_right(b_i, count);
          kept = 32'hFFFF_FFFF >> count;
          if (op_i[1:0] == ROR[1:0] || count == 5'd0) kept = 32'hFFFF_FFFF;
          else if (!op_i[1]) kept = ~kept;
          result_o = rotated & kept | {32{op_i[1] && b_i[31]}} & ~kept;
          spill_o = rotated & ~kept;
        end
        // SUB adds the complement, with both carries inverted.
        default: begin
          sum = {1'b0, b_i} + {1'b0, n} + {32'd0, carry_i != op_i[0]};
          result_o = sum[31:0];
          carries_o = {sum[32] != op_i[0], b_i[31] == n[31] && sum[31] != b_i[31]};
        end
      endcase
    end
  end
endmodule
