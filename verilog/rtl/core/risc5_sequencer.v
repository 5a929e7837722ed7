// Counts the steps of the instructions that take many cycles.
//
//   Instruction   Steps   Period
//   MUL, DIV      34      64
//   FAD, FSB       4       4
//   FML           26      32
//   FDV           27      32
//
// The count starts at 0 when the kind of instruction changes, and otherwise goes round and round,
// stalls or not. So an instruction that cannot end in its last step, or that follows its own kind,
// waits for the next turn, in which the work is done from the start.
`default_nettype none
module risc5_sequencer (
  input  wire       clk_i,
  input  wire       rst_i,
  input  wire       active_i,
  input  wire [2:0] op_i,      // the low bits of the operation

  output reg        first_o,   // step 0
  output reg        sign_o,    // step 31, after which MUL meets its multiplier's sign bit
  output reg        last_o     // the result is ready
);
  localparam [2:0] NONE = 3'd0, FAD = 3'd4, FSB = 3'd5, FML = 3'd6, FDV = 3'd7;

  reg [2:0] kind_q;  // of the instruction in the cycle before
  reg [5:0] step_q;  // valid if the kind is still the same

  wire [2:0] kind = op_i == FSB ? FAD : op_i;

  always @* begin
    {first_o, sign_o, last_o} = 3'b100;
    if (active_i && kind == kind_q) begin
      case (kind_q)
        FAD:     {first_o, last_o} = {step_q[1:0] == 2'd0, step_q[1:0] == 2'd3};
        FML:     {first_o, last_o} = {step_q[4:0] == 5'd0, step_q[4:0] == 5'd25};
        FDV:     {first_o, last_o} = {step_q[4:0] == 5'd0, step_q[4:0] == 5'd26};
        default: {first_o, sign_o, last_o} = {step_q == 6'd0, step_q == 6'd31, step_q == 6'd33};
      endcase
    end
  end

  always @(posedge clk_i) begin
    kind_q <= NONE;
    if (active_i && !rst_i) begin
      kind_q <= kind;
      step_q <= kind == kind_q ? step_q + 6'd1 : 6'd1;
    end
  end
endmodule
