// Counts the steps of the long instructions.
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
  input  wire [2:0] op_i,           // the low bits of the operation

  output wire       first_o,        // step 0, and all the time between two turns
  output wire       second_o,
  output wire       closes_next_o,
  output wire       closing_o,      // the step before the last
  output wire       last_o
);
  localparam [2:0] NONE = 3'd0, FAD = 3'd4, FSB = 3'd5, FML = 3'd6, FDV = 3'd7;

  reg [2:0] kind_q;  // of the instruction in the cycle before
  reg [4:0] step_q;  // the 34 steps of MUL and DIV run past 0, which so comes next after 64
  reg [4:0] phases_q;

  assign {last_o, closing_o, closes_next_o, second_o, first_o} = phases_q;

  always @(posedge clk_i) begin : count
    reg [2:0] kind;
    reg       starts, nears_end;

    if (active_i && !rst_i) begin
      kind = op_i == FSB ? FAD : op_i;
      starts = first_o && (kind != kind_q || kind == FAD || step_q == 5'd0);
      case (kind)
        FAD:     nears_end = starts;
        FML:     nears_end = !first_o && step_q == 5'd22;
        FDV:     nears_end = !first_o && step_q == 5'd23;
        default: nears_end = !first_o && step_q == 5'd30;
      endcase
      kind_q <= kind;
      step_q <= starts ? 5'd1 : step_q + 5'd1;
      phases_q <= {closing_o, closes_next_o, nears_end, starts, first_o && !starts || last_o};
    end else begin
      kind_q <= NONE;
      phases_q <= 5'b00001;
    end
  end
endmodule
