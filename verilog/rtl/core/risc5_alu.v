// The operations that take one cycle: MOV, shifts, logic, ADD and SUB. Purely combinational.
`default_nettype none
module risc5_alu (
  input  wire        active_i,
  input  wire [3:0]  op_i,
  input  wire        immediate_i,
  input  wire        u_i,
  input  wire        v_i,

  input  wire [31:0] b_i,
  input  wire [31:0] n_i,
  input  wire [31:0] h_i,
  input  wire [3:0]  flags_i,    // N, Z, C, V

  output reg  [31:0] result_o,   // zero unless active_i and the operation is one of these
  output reg  [1:0]  carries_o   // C and V after the instruction
);
  localparam [3:0] MOV = 4'd0, LSL = 4'd1, ASR = 4'd2, ROR = 4'd3;
  localparam [3:0] AND = 4'd4, ANN = 4'd5, IOR = 4'd6, XOR = 4'd7, ADD = 4'd8, SUB = 4'd9;
  localparam [7:0] VERSION = 8'h53;

  // All three shifts slide a window of 32 bits over 63, so they share one set of multiplexers.
  function [31:0] shifted(input [1:0] kind, input [31:0] value, input [4:0] count);
    reg [62:0] bits;
    reg [4:0]  distance;
    begin
      case (kind)
        LSL[1:0]: {bits, distance} = {value, 31'd0, ~count};
        ASR[1:0]: {bits, distance} = {{31{value[31]}}, value, count};
        default:  {bits, distance} = {value[30:0], value, count};
      endcase
      bits = bits >> {distance[4], 4'd0};
      bits = bits >> {distance[3:2], 2'd0};
      bits = bits >> distance[1:0];
      shifted = bits[31:0];
    end
  endfunction

  // C, V and the sum. Subtraction adds the complement, with both carries inverted.
  function [33:0] added(input subtract, input [31:0] left, input [31:0] right, input carry_in);
    reg [31:0] addend;
    reg [32:0] sum;
    begin
      addend = right ^ {32{subtract}};
      sum = {1'b0, left} + {1'b0, addend} + {32'd0, carry_in != subtract};
      added = {sum[32] != subtract, left[31] == addend[31] && sum[31] != left[31], sum[31:0]};
    end
  endfunction

  always @* begin
    result_o = 32'd0;
    carries_o = flags_i[1:0];
    if (active_i) begin
      case (op_i)
        MOV: begin
          if (!u_i) result_o = n_i;
          else if (immediate_i) result_o = {n_i[15:0], 16'd0};
          else result_o = v_i ? {flags_i, 20'd0, VERSION} : h_i;
        end
        LSL, ASR, ROR: result_o = shifted(op_i[1:0], b_i, n_i[4:0]);
        AND:           result_o = b_i & n_i;
        ANN:           result_o = b_i & ~n_i;
        IOR:           result_o = b_i | n_i;
        XOR:           result_o = b_i ^ n_i;
        ADD, SUB:      {carries_o, result_o} = added(op_i[0], b_i, n_i, u_i && flags_i[1]);
        default:       ;
      endcase
    end
  end
endmodule
