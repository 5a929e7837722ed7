// The machine's 1 MiB, on the RAM bus of risc5_machine.
//
// The top 128 KiB are block RAM, so video, devices and the ROM, whose addresses all fall there,
// never wait. The rest is SDRAM behind a write-back cache of 64 KiB: direct-mapped, in lines of 16
// bytes. A hit costs nothing, a miss 13 cycles, and 12 more if a changed line has to make room.
//
// No reset reaches the tags: block RAM starts as zeros, which marks every line as empty.
`default_nettype none
module ulx3s_memory (
  input  wire        clk_i,
  input  wire        rst_i,

  input  wire [17:0] address_i,
  input  wire [3:0]  lanes_i,
  input  wire [31:0] data_i,
  output wire [31:0] data_o,
  output wire        wait_o,

  // To ulx3s_sdram.
  output wire        request_o,
  output wire        write_o,
  output wire [15:0] line_o,
  input  wire [2:0]  half_i,
  output wire [15:0] half_o,
  input  wire [15:0] read_half_i,
  input  wire        valid_i,
  input  wire        done_i
);
  localparam [3:0] EMPTY = 4'd0, CLEAN = 4'd1, CHANGED = 4'd2;

  reg        busy_q;
  reg        evicting_q;
  reg [15:0] wanted_q;   // the line that was missed
  reg [3:0]  old_tag_q;  // of the one in its place

  wire        is_top = &address_i[17:15];
  wire [31:0] top_word, cached_word;
  wire [7:0]  tag;

  assign data_o = is_top ? top_word : cached_word;
  ulx3s_block_ram #(.ADDRESS_BITS(15)) top (
    .clk_i, .read_address_i(address_i[14:0]), .data_o(top_word),
    .write_address_i(address_i[14:0]), .lanes_i(is_top ? lanes_i : 4'd0), .data_i
  );

  // A tag is a state and the line's top four address bits.
  wire        hits = !busy_q && tag[7:4] != EMPTY && tag[3:0] == address_i[17:14];
  wire        stores = !is_top && hits && lanes_i != 4'd0;
  wire [13:0] place = busy_q ? {wanted_q[11:0], half_i[2:1]} : address_i[13:0];
  wire [3:0]  fill_lanes = half_i[0] ? 4'b1100 : 4'b0011;

  ulx3s_block_ram #(.ADDRESS_BITS(14)) lines (
    .clk_i, .read_address_i(place), .data_o(cached_word), .write_address_i(place),
    .lanes_i(valid_i ? fill_lanes : stores ? lanes_i : 4'd0),
    .data_i(busy_q ? {2{read_half_i}} : data_i)
  );
  ulx3s_block_ram #(.ADDRESS_BITS(12), .LANES(1)) tags (
    .clk_i, .read_address_i(address_i[13:2]), .data_o(tag), .write_address_i(place[13:2]),
    .lanes_i(valid_i || stores),
    .data_i(busy_q ? {CLEAN, wanted_q[15:12]} : {CHANGED, address_i[17:14]})
  );

  assign wait_o = !is_top && !hits;
  assign request_o = busy_q;
  assign write_o = evicting_q;
  assign line_o = evicting_q ? {old_tag_q, wanted_q[11:0]} : wanted_q;
  assign half_o = half_i[0] ? cached_word[31:16] : cached_word[15:0];

  always @(posedge clk_i) begin
    if (rst_i) begin
      {busy_q, evicting_q} <= 2'b00;
    end else if (!busy_q) begin
      {busy_q, evicting_q} <= {wait_o, wait_o && tag[7:4] == CHANGED};
      {wanted_q, old_tag_q} <= {address_i[17:2], tag[3:0]};
    end else if (done_i) begin
      {busy_q, evicting_q} <= {evicting_q, 1'b0};
    end
  end
endmodule
