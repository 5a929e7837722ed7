// Sends a symbol of ten bits, the lowest first, in every five cycles: one bit at each edge. It
// takes the symbol in the cycle in which running_i rises, and in every fifth from then on.
//
// Each instance keeps its own count, close to its pin. A shared one cannot reach them all in time.
`default_nettype none
(* keep_hierarchy *)
module ulx3s_serializer (
  input  wire       clk_i,
  input  wire       running_i,
  input  wire [9:0] symbol_i,
  output wire       pin_o
);
  reg [4:0] phase_q;
  reg [9:0] bits_q;

  always @(posedge clk_i) begin
    phase_q <= running_i ? {phase_q[3:0], phase_q[4]} : 5'b00001;
    bits_q <= phase_q[0] ? symbol_i : bits_q >> 2;
  end

  ODDRX1F both_edges (.SCLK(clk_i), .RST(1'b0), .D0(bits_q[0]), .D1(bits_q[1]), .Q(pin_o));
endmodule
