// A core with a register on every port, so that place-and-route reports the core's own clock rate.
`default_nettype none
module core_timing (
  input  wire        clk_i,
  input  wire [66:0] inputs_i,
  output reg  [58:0] outputs_o
);
  reg  [66:0] inputs_q;
  wire [58:0] outputs;

  // The peer has no such output, so it is left out of the comparison.
  /* verilator lint_off PINCONNECTEMPTY */
  risc5_core core (
    .clk_i, .rst_i(inputs_q[66]), .irq_i(inputs_q[65]), .stall_i(inputs_q[64]),
    .data_i(inputs_q[63:32]), .code_i(inputs_q[31:0]),
    .address_o(outputs[23:0]), .store_data_o(outputs[55:24]),
    .load_o(outputs[56]), .store_o(outputs[57]), .byte_o(outputs[58]), .ends_o()
  );
  /* verilator lint_on PINCONNECTEMPTY */

  always @(posedge clk_i) {inputs_q, outputs_o} <= {inputs_i, outputs};
endmodule
