#include "design/attach/file_list.hpp"
#include "support/run.hpp"

namespace rvscout {
namespace {

TEST(Diagnosis, NamesTheKeyThatIsWrong) {
  const std::string demo(built_in_target("demo"));
  const std::string pico(built_in_target("picorv32"));
  const std::vector<std::pair<std::string, std::string>> cases{
      {replaced(demo, "!rst_ni", "rst_ni"), "`ports.reset` has the wrong polarity: write \"!rst_ni\""},
      {replaced(pico, "!resetn", "resetn"), "`ports.reset` has the wrong polarity"},
      {replaced(demo, "reset_address = 0x8000_0000", "reset_address = 0x1000"),
       "`core.reset_address` is 0x1000, but the core starts at 0x80000000"},
      {replaced(demo, "rv32imc_zicntr", "rv32imc_zbb_zicntr"), "none of the zbb instructions"},
      {replaced(pico, "rv32imc", "rv64imc"), "the core is RV32"},
      {replaced(pico, "machine_mode = false", ""), "set `core.machine_mode` to false"},
      {replaced(demo, "write_data = \"data_wdata_o\"", "write_data = \"data_addr_o\""), "each signal of each [[bus]]"},
      {replaced(pico, "valid = ", "word_address = true\nvalid = "), "`bus.word_address` should be false"},
  };
  for (const auto& [text, message] : cases) {
    const Scratch scratch;
    const Ran ran(scratch, {"run", scratch.write("a.toml", text), "--programs", "20"});
    EXPECT_EQ(ran.status, 2) << message;
    EXPECT_THAT(ran.output, HasSubstr(message));
  }
}

// The page's commands, word for word.
TEST(Init, FollowsThePageOnYourOwnCore) {
  const Scratch scratch;
  fs::copy(SOURCE_DIR "/rtl", scratch / "rtl");
  const std::string page = read_file(SOURCE_DIR "/docs/your-core.md");
  const std::size_t first = page.find("```sh\n") + 6;
  const std::string commands = page.substr(first, page.find("```", first) - first);
  fs::create_symlink(BINARY_DIR, scratch / "build");
  EXPECT_THAT(scratch.must({"bash", "-ec", commands}), HasSubstr("No findings"));
  const Profile found = load_target(scratch / "demo_core.toml").profile;
  const Profile known = load_target("demo").profile;
  EXPECT_EQ(found.isa.name(), known.isa.name());
  EXPECT_EQ(found.interrupts, known.interrupts);
  EXPECT_EQ(std::tie(found.user_mode, found.pmp_entries, found.misaligned, found.bus_errors, found.reset_address),
            std::tie(known.user_mode, known.pmp_entries, known.misaligned, known.bus_errors, known.reset_address));
  EXPECT_EQ(found.csrs().size(), known.csrs().size());
}

TEST(Init, ListsWhatTheSpecificationForbidsAndNeverProposesIt) {
  const Scratch scratch;
  fs::copy(SOURCE_DIR "/rtl", scratch / "rtl");
  scratch.write("rtl/demo_csrs.sv", replaced(scratch.read("rtl/demo_csrs.sv"), "value_o = mscratch_q;",
                                             "value_o = mscratch_q & ~32'h100;"));
  const Completed done = scratch.rvscout(
      {"init", "--top", "demo_core", "--isa", "rv32imc_zicsr_zba", "-I", "rtl", "rtl/demo_pkg.sv", "rtl/demo_core.sv"});
  EXPECT_THAT(done.output, HasSubstr("mscratch keeps the bits 0xfffffeff"));
  EXPECT_THAT(done.output, HasSubstr("the declared ISA has zba, but its instructions do not run"));
  EXPECT_EQ(load_target(scratch / "demo_core.toml").profile.find_csr(csr::mscratch)->writable, 0xffffffff);
}

TEST(Init, AsksByNameForWhatItCannotFind) {
  const Scratch scratch;
  scratch.write("a.v", "module odd(input tick, input rst, output reg q); always @(posedge tick) q <= rst; endmodule\n");
  const Completed done = scratch.rvscout({"init", "--top", "odd", "a.v"});
  EXPECT_EQ(done.status, 2);
  EXPECT_THAT(done.output, HasSubstr("ports.clock; [[bus]]"));
  EXPECT_THAT(scratch.rvscout({"init", "--top", "odd", "a.v"}).output, HasSubstr("exists already"));
}

TEST(Init, KnowsOtherSpellingsOfPorts) {
  const Scratch scratch;
  scratch.write("a.v",
                "module idle(input tick, rstz, data_ack, input [31:0] data_rd_data, output data_req, data_wr_en,\n"
                "  output [31:0] data_addr, data_wr_data, output [3:0] data_mask); endmodule\n");
  EXPECT_EQ(scratch.rvscout({"init", "--top", "idle", "a.v"}).status, 2);
  for (const char* line : {R"(reset = "!rstz")", R"(read_data = "data_rd_data")", R"(write_data = "data_wr_data")",
                           R"(write = "data_wr_en")"}) {
    EXPECT_THAT(scratch.read("idle.toml"), HasSubstr(line));
  }
}

TEST(FileList, IsReadAsSimulatorsReadIt) {
  const Scratch scratch;
  for (const char* name : {"a.v", "ip/b c.v", "ip/lib.v"}) scratch.write(name, "");
  setenv("RVSCOUT_TEST_IP", (scratch / "ip").c_str(), 1);
  scratch.write("ip/inner.f", "\"b c.v\" /* two\nlines */ -v lib.v\n");
  const std::string list = scratch.write("top.f",
                                         "\xef\xbb\xbf// comment\r\n+incdir+x+y # another\r\n+define+A+B=2 "
                                         "+libext+.v\r\n-y ${RVSCOUT_TEST_IP}\r\na.v -F $RVSCOUT_TEST_IP/inner.f");
  Rtl rtl;
  read_file_list(list, scratch / "", rtl);
  EXPECT_EQ(rtl.files, (Words{scratch / "a.v", scratch / "ip/b c.v", scratch / "ip/lib.v"}));
  EXPECT_EQ(rtl.include_dirs, (Words{scratch / "x", scratch / "y", scratch / "ip"}));
  EXPECT_EQ(rtl.defines, (Words{"A", "B=2"}));
  scratch.write("30.f", fmt::format("{}", fmt::join(Words(10'000, "-D"), " ")));
  for (int i = 0; i < 30; ++i) scratch.write(fmt::format("{}.f", i), fmt::format("-F {0}.f -F {0}.f", i + 1));
  for (const auto& [text, message] : {std::pair{"\nabsent.v", "bad.f:2: there is no file"},
                                      {"$NOT_SET_ANYWHERE/a.v", "is not set"},
                                      {"-F bad.f", "nest more than"},
                                      {"-F 0.f", "limit of 1,000,000 words"},
                                      {"-y", "needs a path"}}) {
    const std::string path = scratch.write("bad.f", text);
    EXPECT_THAT(refusal([&] { read_file_list(path, scratch / "", rtl); }), HasSubstr(message));
  }
}

}  // namespace
}  // namespace rvscout
