// Block RAM that seems to answer within the cycle: it reads at the falling edge of the clock, so
// the address must be ready in the first half. It writes at the rising edge, and starts as zeros.
`default_nettype none
module ulx3s_block_ram #(
  parameter ADDRESS_BITS = 14,
  parameter LANES = 4
) (
  input  wire                    clk_i,
  input  wire [ADDRESS_BITS-1:0] read_address_i,
  output reg  [8*LANES-1:0]      data_o,
  input  wire [ADDRESS_BITS-1:0] write_address_i,
  input  wire [LANES-1:0]        lanes_i,          // the bytes to write
  input  wire [8*LANES-1:0]      data_i
);
  reg [8*LANES-1:0] words_q[0:2**ADDRESS_BITS-1];

  integer lane;
  always @(posedge clk_i) begin
    for (lane = 0; lane < LANES; lane = lane + 1) begin
      if (lanes_i[lane]) words_q[write_address_i][8*lane+:8] <= data_i[8*lane+:8];
    end
  end

  always @(negedge clk_i) data_o <= words_q[read_address_i];
endmodule
