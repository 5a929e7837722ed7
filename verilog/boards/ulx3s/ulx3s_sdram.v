// Moves lines of 16 bytes to and from the first MiB of a 16-bit SDRAM, and keeps it refreshed.
//
// The chip runs at 25 MHz on the inverse of clk_i, so it sees each command in the middle of a
// cycle. A transfer opens a row, bursts 8 halves with CAS latency 2, and lets the row close by
// itself:
//
//   Step 0        the request is accepted
//   Steps 1, 2    ACTIVATE, then READ or WRITE, are on the pins
//   Steps 1..8    a write takes data_i
//   Steps 4..11   a read gives data_o
//   Step 11       done_o
//
// request_i, write_i and line_i must be held until done_o.
`default_nettype none
module ulx3s_sdram (
  input  wire        clk_i,
  input  wire        rst_i,

  input  wire        request_i,
  input  wire        write_i,
  input  wire [15:0] line_i,
  output wire [2:0]  half_o,      // which one is wanted on data_i, or given on data_o
  input  wire [15:0] data_i,
  output reg  [15:0] data_o,
  output wire        valid_o,     // data_o has been read
  output wire        done_o,

  output reg  [2:0]  command_o,   // RAS, CAS and WE, active low
  output reg  [12:0] address_o,
  output reg         mask_o,
  output reg         drive_o,
  output reg  [15:0] dq_o,
  input  wire [15:0] dq_i
);
  localparam [2:0] SET_MODE = 3'b000, REFRESH = 3'b001, PRECHARGE = 3'b010, ACTIVATE = 3'b011;
  localparam [2:0] WRITE = 3'b100, READ = 3'b101, NOP = 3'b111;
  localparam [12:0] MODE = {6'd0, 3'd2, 1'b0, 3'd3};  // CAS latency 2, bursts of 8 in order
  localparam [12:0] ALL_BANKS = 13'h400;
  localparam [7:0] REFRESH_CYCLES = 8'd192;  // 8192 rows in 64 ms allow 195

  reg [12:0] start_q;    // cycles left of the 0.33 ms of power-up
  reg [7:0]  timer_q;    // cycles until a refresh is due
  reg        due_q;
  reg        resting_q;  // a refresh takes two cycles
  reg [3:0]  step_q;

  initial {command_o, mask_o, drive_o} = {NOP, 1'b1, 1'b0};

  assign half_o = step_q[2:0] - (write_i ? 3'd1 : 3'd4);
  assign valid_o = !write_i && step_q >= 4'd4;
  assign done_o = step_q == 4'd11;

  always @(posedge clk_i) begin
    {command_o, dq_o, data_o} <= {NOP, data_i, dq_i};
    drive_o <= write_i && step_q >= 4'd1 && step_q <= 4'd8;
    timer_q <= timer_q - 8'd1;
    if (timer_q == 8'd0) {timer_q, due_q} <= {REFRESH_CYCLES - 8'd1, 1'b1};

    if (rst_i) begin
      {start_q, mask_o, drive_o} <= {13'h1FFF, 1'b1, 1'b0};
      {timer_q, due_q, resting_q, step_q} <= 14'd0;
    end else if (start_q != 13'd0) begin
      // The start ends with a command in every fourth cycle: close, refresh eight times, set up.
      start_q <= start_q - 13'd1;
      if (start_q == 13'd40) {command_o, address_o} <= {PRECHARGE, ALL_BANKS};
      else if (start_q == 13'd4) {command_o, address_o, mask_o} <= {SET_MODE, MODE, 1'b0};
      else if (start_q < 13'd40 && start_q[1:0] == 2'd0) command_o <= REFRESH;
    end else if (step_q != 4'd0) begin
      step_q <= done_o ? 4'd0 : step_q + 4'd1;
      // Address bit 10 has the row closed after the burst.
      address_o <= {4'b0010, line_i[5:0], 3'd0};
      if (step_q == 4'd1) command_o <= write_i ? WRITE : READ;
    end else if (resting_q) begin
      resting_q <= 1'b0;
    end else if (due_q) begin
      {command_o, due_q, resting_q} <= {REFRESH, 1'b0, 1'b1};
    end else if (request_i) begin
      {command_o, address_o, step_q} <= {ACTIVATE, 3'd0, line_i[15:6], 4'd1};
    end
  end
endmodule
