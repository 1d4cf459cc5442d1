// What the PMP allows at one word: execute, write and read. The lowest entry that matches decides.
module demo_pmp
  import demo_pkg::*;
(
    input  pmp_config_t        configs_i  [PmpEntries],
    input  logic        [33:2] addresses_i[PmpEntries],
    input  logic        [31:2] word_i,
    input  logic               machine_i,
    output logic        [ 2:0] xwr_o
);

  always_comb begin
    automatic logic [33:2] word = {2'b00, word_i};
    xwr_o = {3{machine_i}};
    for (int i = PmpEntries - 1; i >= 0; i--) begin
      automatic logic [33:2] bottom = i == 0 ? '0 : addresses_i[(i+PmpEntries-1)%PmpEntries];
      automatic logic [33:2] ignored = addresses_i[i] ^ (addresses_i[i] + 32'd1);
      automatic logic match;
      case (configs_i[i].matching)
        PmpOff:   match = 1'b0;
        PmpTor:   match = word >= bottom && word < addresses_i[i];
        PmpNa4:   match = word == addresses_i[i];
        PmpNapot: match = (word | ignored) == (addresses_i[i] | ignored);
      endcase
      if (match) xwr_o = {3{machine_i && !configs_i[i].locked}} | configs_i[i].xwr;
    end
  end

endmodule
