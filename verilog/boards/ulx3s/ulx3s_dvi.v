// Sends a black and white picture as DVI: three TMDS lanes and their clock.
//
// bit_clk_i is locked to pixel_clk_i at five times its rate, in any phase, and each of its edges
// sends a bit. A symbol is taken over in the middle of its pixel, counted from the rise of
// running_i.
`default_nettype none
module ulx3s_dvi (
  input  wire       pixel_clk_i,
  input  wire       running_i,
  input  wire       visible_i,
  input  wire       white_i,
  input  wire       hsync_i,
  input  wire       vsync_i,

  input  wire       bit_clk_i,
  output wire [3:0] lanes_o      // clock, red, green, blue
);
  localparam [9:0] CLOCK_SYMBOL = 10'b00000_11111;

  function [9:0] control_symbol(input vsync, input hsync);
    control_symbol = {hsync == vsync, 9'b1_0101_0100 ^ {9{hsync}}};
  endfunction

  reg [4:0] excess_q;  // ones less zeros sent in this line, signed
  reg [9:0] blue_q;
  reg [9:0] others_q;

  // For the levels 00 and FF, the TMDS code comes down to these four symbols.
  always @(posedge pixel_clk_i) begin : encode
    reg [9:0] symbol;

    if (excess_q[4]) symbol = white_i ? 10'b00_1111_1111 : 10'b11_1111_1111;
    else symbol = white_i ? 10'b10_0000_0000 : 10'b01_0000_0000;

    if (visible_i) begin
      excess_q <= excess_q + (!excess_q[4] ? -5'd8 : white_i ? 5'd6 : 5'd10);
      {blue_q, others_q} <= {2{symbol}};
    end else begin
      excess_q <= 5'd0;
      {blue_q, others_q} <= {control_symbol(vsync_i, hsync_i), control_symbol(1'b0, 1'b0)};
    end
  end

  reg [1:0] running_q;
  initial running_q = 2'b00;
  always @(posedge bit_clk_i) running_q <= {running_q[0], running_i};

  wire [39:0] symbols = {CLOCK_SYMBOL, others_q, others_q, blue_q};

  genvar lane;
  generate
    for (lane = 0; lane < 4; lane = lane + 1) begin : lanes
      ulx3s_serializer serializer (
        .clk_i(bit_clk_i), .running_i(running_q[1]), .symbol_i(symbols[10*lane+:10]),
        .pin_o(lanes_o[lane])
      );
    end
  endgenerate
endmodule
