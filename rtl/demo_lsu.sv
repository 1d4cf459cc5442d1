// Makes one aligned load or store on the data bus, and waits for its response.
module demo_lsu (
    input logic clk_i,
    input logic rst_ni,

    input  logic        active_i,      // held until `done_o`
    input  logic [ 2:0] funct3_i,
    input  logic [ 1:0] offset_i,
    input  logic [31:0] store_value_i,
    output logic        misaligned_o,
    output logic        done_o,
    output logic [31:0] load_value_o,

    output logic        bus_req_o,
    output logic [ 3:0] bus_be_o,
    output logic [31:0] bus_wdata_o,
    input  logic        bus_gnt_i,
    input  logic        bus_rvalid_i,
    input  logic [31:0] bus_rdata_i
);

  logic granted_q;
  logic [15:0] half;
  logic [7:0] low_byte;

  assign bus_req_o = active_i && !granted_q;
  assign done_o = granted_q && bus_rvalid_i;
  assign half = offset_i[1] ? bus_rdata_i[31:16] : bus_rdata_i[15:0];
  assign low_byte = offset_i[0] ? half[15:8] : half[7:0];

  always_comb begin
    case (funct3_i[1:0])
      2'b00: begin
        misaligned_o = 1'b0;
        bus_be_o = 4'b0001 << offset_i;
        bus_wdata_o = {4{store_value_i[7:0]}};
      end
      2'b01: begin
        misaligned_o = offset_i[0];
        bus_be_o = offset_i[1] ? 4'b1100 : 4'b0011;
        bus_wdata_o = {2{store_value_i[15:0]}};
      end
      default: begin
        misaligned_o = offset_i != 2'b00;
        bus_be_o = 4'b1111;
        bus_wdata_o = store_value_i;
      end
    endcase
  end

  always_comb begin
    case (funct3_i[1:0])
      2'b00:   load_value_o = {{24{low_byte[7] && !funct3_i[2]}}, low_byte};
      2'b01:   load_value_o = {{16{half[15] && !funct3_i[2]}}, half};
      default: load_value_o = bus_rdata_i;
    endcase
  end

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) granted_q <= 1'b0;
    else if (granted_q) granted_q <= !bus_rvalid_i;
    else granted_q <= bus_req_o && bus_gnt_i;
  end

endmodule
