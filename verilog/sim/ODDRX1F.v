// Stands in for the ECP5's double-rate output: D0 while the clock is high, then D1.
`default_nettype none
module ODDRX1F (
  input  wire SCLK, RST, D0, D1,
  output wire Q
);
  reg [1:0] pair_q;

  always @(posedge SCLK) pair_q <= RST ? 2'b00 : {D1, D0};
  assign Q = pair_q[!SCLK];
endmodule
