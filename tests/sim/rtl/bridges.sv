// Masters for the protocols that no built-in core speaks. Each takes a valid/ready request and
// makes the transfer as its protocol's specification says. `bug_i` makes it break a rule.

interface request_if;
  logic valid, fetch, ready, error;
  logic [31:0] address, wdata, rdata;
  logic [3:0] strobe;
  modport bridge(input valid, fetch, address, wdata, strobe, output ready, error, rdata);
endinterface

// AXI4, 64 bits wide. A read is a wrapping burst of four beats that starts with the word wanted.
// A write is a burst of two beats, of which the second has no strobes.
module axi4_bridge (
    input logic clk_i, rst_ni, bug_i,
    request_if.bridge core,
    output logic arvalid, awvalid, wvalid, wlast, rready, bready,
    output logic [31:0] araddr, awaddr,
    output logic [7:0] arlen, awlen, wstrb,
    output logic [2:0] arsize, arprot,
    output logic [1:0] arburst, awburst,
    output logic [3:0] arid,
    output logic [63:0] wdata,
    input logic arready, awready, wready, rvalid, rlast, bvalid,
    input logic [1:0] rresp, bresp,
    input logic [3:0] rid,
    input logic [63:0] rdata
);
  logic busy_q, first_q, failed_q, slow_q;
  logic [31:0] word_q;

  assign {araddr, arlen, arsize, arburst} = {core.address[31:3], 3'b0, bug_i ? 8'd2 : 8'd3, 3'd3, 2'b10};
  assign {awaddr, awlen, awburst} = {core.address[31:3], 3'b0, 8'd1, 2'b00};
  assign arprot = {core.fetch, 2'b00};
  assign wdata = {2{core.wdata}};
  assign wstrb = wlast ? '0 : core.address[2] ? {core.strobe, 4'b0} : {4'b0, core.strobe};
  assign {rready, bready} = {2{slow_q}};
  assign core.ready = (rvalid && rready && rlast) || (bvalid && bready);
  assign core.error = bvalid ? bresp[1] : failed_q;
  assign core.rdata = word_q;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      {busy_q, arvalid, awvalid, wvalid, slow_q, arid} <= '0;
    end else begin
      slow_q <= !slow_q;
      if (arready) arvalid <= 1'b0;
      if (awready) awvalid <= 1'b0;
      if (wvalid && wready) {wvalid, wlast} <= {!wlast, 1'b1};
      if (rvalid && rready) begin
        assert (rid == arid && !(first_q && rlast));
        first_q <= 1'b0;
        if (first_q) {failed_q, word_q} <= {rresp[1], core.address[2] ? rdata[63:32] : rdata[31:0]};
      end
      if (core.ready) busy_q <= 1'b0;
      if (core.valid && !busy_q) begin
        {busy_q, first_q, wlast} <= 3'b110;
        {arvalid, awvalid, wvalid} <= core.strobe == '0 ? 3'b100 : 3'b011;
        arid <= arid + 4'd1;
      end
    end
  end
endmodule

module ahb_bridge (
    input logic clk_i, rst_ni, bug_i,
    request_if.bridge core,
    output logic [31:0] haddr, hwdata,
    output logic [1:0] htrans,
    output logic [2:0] hsize,
    output logic [3:0] hprot,
    output logic hwrite,
    input logic hready, hresp,
    input logic [31:0] hrdata
);
  logic data_phase_q, warned_q;

  assign htrans = core.valid && !data_phase_q ? 2'b10 : 2'b00;
  assign hwrite = core.strobe != '0;
  assign hsize = !hwrite || bug_i || core.strobe == '1 ? 3'd2 : $onehot(core.strobe) ? 3'd0 : 3'd1;
  assign haddr = {core.address[31:2], hwrite && core.strobe[1:0] == '0, core.strobe == 4'b0010 || core.strobe == 4'b1000};
  assign hprot = {3'b001, !core.fetch};
  assign hwdata = data_phase_q ? core.wdata : '0;
  assign {core.ready, core.error, core.rdata} = {data_phase_q && hready, hresp, hrdata};

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      {data_phase_q, warned_q} <= '0;
    end else begin
      if (hready) data_phase_q <= htrans[1];
      warned_q <= hresp && !hready;
      assert (warned_q == (hresp && hready));  // an error takes exactly two cycles
    end
  end
endmodule

module pipelined_wishbone_bridge (
    input logic clk_i, rst_ni, bug_i,
    request_if.bridge core,
    output logic cyc, stb, we, instr,
    output logic [31:0] adr, dat_w,
    output logic [3:0] sel,
    input logic stall, ack, err,
    input logic [31:0] dat_r
);
  logic sent_q;

  assign {cyc, stb, we, instr} = {core.valid, core.valid && !sent_q, core.strobe != '0, core.fetch};
  assign {adr, dat_w, sel} = {core.address, core.wdata, we ? core.strobe : 4'hf};
  assign {core.ready, core.error, core.rdata} = {ack || err, err, dat_r};

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) sent_q <= 1'b0;
    else if (ack || err) sent_q <= 1'b0;
    else if (stb && (!stall || bug_i)) sent_q <= 1'b1;
  end
endmodule

module ram_bridge (
    input logic clk_i, rst_ni,
    request_if.bridge core,
    output logic en, instr,
    output logic [29:0] addr,
    output logic [31:0] wdata,
    output logic [3:0] wmask,
    input logic err,
    input logic [31:0] rdata
);
  logic sent_q;

  assign {en, instr, addr, wdata, wmask} = {core.valid && !sent_q, core.fetch, core.address[31:2], core.wdata, core.strobe};
  assign {core.ready, core.error, core.rdata} = {sent_q, err, rdata};

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) sent_q <= 1'b0;
    else sent_q <= en;
  end
endmodule
