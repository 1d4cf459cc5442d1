// The cache of models never gives one that was built from other RTL.
#include "support/run.hpp"

namespace rvscout {
namespace {

using testing::AllOf;

// A core that only stores RESULT to `tohost`, and so builds quickly. It passes if that is 1.
class TinyCore : public testing::Test {
 protected:
  void write_core(const std::string& declarations, const std::string& rtl_keys = "") {
    scratch.write("core/top.sv", R"(module top (input clk, rst, ready, input [31:0] rdata,
        output logic valid, output [31:0] addr, wdata, output [3:0] strobe);
      wire [31:0] result;
      )" + declarations + R"(
      always @(posedge clk) valid <= !rst;
      assign {addr, wdata, strobe} = {32'h100, result, 4'hf};
    endmodule
    )");
    scratch.write("core/a.toml", "rtl.top = 'top'\nrtl.files = ['top.sv']\n" + rtl_keys + R"(
      ports = { clock = "clk", reset = "rst" }
      core.isa = "rv32i"
      programs = { ending = "signature", signature_address = 0x100 }
      [[bus]]
      protocol = "valid-ready"
      valid = "valid"
      ready = "ready"
      address = "addr"
      read_data = "rdata"
      write_data = "wdata"
      strobe = "strobe"
    )");
  }

  // Puts a script in Verilator's place. In it, $real is Verilator.
  void wrap_verilator(const std::string& script) {
    scratch.write("bin/verilator", fmt::format("#!/bin/sh\nreal={}{}\n", scratch.must({"which", "verilator"}), script));
    fs::permissions(scratch / "bin/verilator", fs::perms::owner_exec, fs::perm_options::add);
  }

  Completed rvscout(const Words& arguments, const Words& before = {}) {
    Words command = before;
    command.insert(command.end(),
                   {"env", "RVSCOUT_CACHE=" + cache, "PATH=" + scratch / "bin:" + std::getenv("PATH"), rvscout_path()});
    command.insert(command.end(), arguments.begin(), arguments.end());
    return scratch.run(command);
  }
  Completed check(const Words& before = {}) { return rvscout({"check", target, program, "--no-diagnosis"}, before); }

  Scratch scratch;
  std::string cache = scratch / "cache";
  std::string target = "core/a.toml";
  std::string program = scratch.link("a", "li a0, 1\nsw a0, 0x100(zero)", "rv32i");
};

TEST_F(TinyCore, IsBuiltAgainIfAFileIsSavedWhileVerilatorRuns) {
  write_core("assign result = 1;");
  // The edit keeps the file's size and its time of modification.
  wrap_verilator(R"("$real" "$@" || exit
    case "$*" in *top.sv*) grep -q '= 1;' top.sv || exit 0
      cp -p top.sv old; sed 's/= 1;/= 2;/' old >top.sv; touch -r old top.sv;; esac)");
  EXPECT_EQ(check().status, 1);
  const Completed again = check();
  EXPECT_EQ(again.status, 1);
  EXPECT_THAT(again.output, Not(HasSubstr("Building")));
}

TEST_F(TinyCore, IsBuiltAgainIfASearchWouldFindAnotherFile) {
  write_core("`include \"sub/value.svh\"\npart p (.in(`VALUE), .out(result));",
             "rtl.include_dirs = ['late']\nrtl.verilator_args = ['-f', 'more.f']");
  scratch.write("core/more.f", "+incdir+listed\n");
  const auto part = [](const std::string& out) {
    return "module part (input [31:0] in, output [31:0] out); assign out = " + out + "; endmodule\n";
  };
  scratch.write("core/sub/value.svh", "`define VALUE 1\n");
  scratch.write("core/late/part.sv", part("in"));
  ASSERT_EQ(check().status, 0);
  for (const auto& [shadow, text] :
       {std::pair<std::string, std::string>{"core/late/sub/value.svh", "`define VALUE 2\n"},
        {"core/listed/sub/value.svh", "`define VALUE 3\n"},
        {"core/late/part.v", part("4")}}) {
    scratch.write(shadow, text);
    EXPECT_EQ(check().status, 1) << shadow;
    fs::remove(scratch / shadow);
  }
  scratch.write("core/late/unrelated.svh", "");
  const Completed again = check();
  EXPECT_EQ(again.status, 0);
  EXPECT_THAT(again.output, Not(HasSubstr("Building")));
}

TEST_F(TinyCore, OfOneCheckoutIsNotTakenForThatOfAnother) {
  write_core("`include \"sub/first.svh\"");
  scratch.write("core/sub/first.svh", "`include \"beside.svh\"\n");
  scratch.write("core/sub/beside.svh", "assign result = 1;\n");
  ASSERT_EQ(check().status, 0);
  fs::copy(scratch / "core", scratch / "copy", fs::copy_options::recursive);
  target = "copy/a.toml";
  EXPECT_THAT(check().output, Not(HasSubstr("Building")));
  scratch.write("copy/sub/beside.svh", "assign result = 2;\n");
  EXPECT_EQ(check().status, 1);
}

TEST_F(TinyCore, ReadsItsMemoryFileFromTheTargetsRoot) {
  write_core("logic [31:0] rom[1];\ninitial $readmemh({\"rom\", \".hex\"}, rom);\nassign result = rom[0];");
  const Completed missing = check();
  EXPECT_EQ(missing.status, 2);
  EXPECT_THAT(missing.output, AllOf(HasSubstr("core/rom.hex: no such file"), HasSubstr("$readmemh")));
  for (const char* wrong : {"zzq\n", "1\n2\n3\n"}) {
    scratch.write("core/rom.hex", wrong);
    const Completed refused = check();
    EXPECT_EQ(refused.status, 2);
    EXPECT_THAT(refused.output, AllOf(HasSubstr("rom.hex:"), HasSubstr("$readmem")));
  }
  scratch.write("core/rom.hex", "1\n");
  scratch.write("rom.hex", "2\n");
  EXPECT_EQ(check().status, 0);
}

TEST_F(TinyCore, IsNotBlamedForADpiFunctionThatNothingDefines) {
  write_core(
      "import \"DPI-C\" function int absent(int a);\nint value;\n"
      "always @(posedge clk) value <= absent(rdata);\nassign result = value;");
  const Completed done = check();
  EXPECT_EQ(done.status, 2);
  EXPECT_THAT(done.output, AllOf(HasSubstr("absent"), HasSubstr("DPI")));
}

TEST_F(TinyCore, WithAnotherMemoryFileIsAnotherCore) {
  write_core(
      "logic [31:0] rom[1];\nalways @(posedge clk) if (rst) $readmemh({\"rom\", \".hex\"}, rom);\n"
      "assign result = rom[0];\nlocalparam LOG = \"core.log\";\nint log;\ninitial begin\nlog = $fopen(LOG, \"a\");\n"
      "$fwrite(log, \"started\\n\");\n$fclose(log);\nend");
  EXPECT_THAT(check().output, HasSubstr("core/rom.hex: no such file"));
  const Words run{"run", target, "--programs", "1", "--no-diagnosis", "--resume", "--out", "out"};
  scratch.write("core/rom.hex", "1\n");
  for (int times = 0; times < 2; ++times) ASSERT_EQ(rvscout(run).status, 1);
  scratch.write("core/rom.hex", "2\n");
  EXPECT_THAT(rvscout(run).output, HasSubstr("the RTL or its simulator has changed"));
}

TEST_F(TinyCore, IsRebuiltIfItsModelIsCutShortAndRunsFromAReadOnlyCache) {
  write_core("assign result = 1;");
  ASSERT_EQ(check().status, 0);
  for (const auto& entry : fs::recursive_directory_iterator(cache)) {
    const fs::path extension = entry.path().extension();
    if (extension == ".so" || extension == ".o") fs::resize_file(entry, entry.file_size() / 2);
  }
  ASSERT_EQ(check().status, 0);

  fs::rename(cache, scratch / "farm");
  cache = scratch / "farm";
  scratch.must({"chmod", "-R", "a-w", cache});
  // Root would otherwise write there all the same.
  const Words as_user = geteuid() == 0 ? Words{"setpriv", "--bounding-set=-dac_override"} : Words{};
  EXPECT_EQ(check(as_user).status, 0);
  write_core("assign result = 2;");
  EXPECT_THAT(check(as_user).output, HasSubstr("set RVSCOUT_CACHE"));
  scratch.must({"chmod", "-R", "u+w", cache});
}

// Verilator 5.006 clears the memory beyond `wide`, and not its upper bits.
TEST_F(TinyCore, KeepsItsStateBesideAWideConstant) {
  write_core(R"(logic [4095:0] wide;
    always @(posedge clk) begin
      if (rst) wide <= '1;
      else if (!$test$plusargs("never")) wide <= 4096'(1) << 2000;
    end
    assign result = wide[{7'h50, rdata[4:0]}] ? 2 : 1;)");
  EXPECT_EQ(check().status, 0);
  const std::string text = read_file(SOURCE_DIR "/simulators/verilator.toml");
  EXPECT_THAT(text, HasSubstr("-include ../rvscout_verilator.h")) << "stand-alone Verilator needs the same cure";
}

TEST_F(TinyCore, IsNotBlamedForAVerilatorThatIsTooOld) {
  write_core("assign result = 1;");
  wrap_verilator(
      "[ \"$1\" = --version ] && exec echo 'Verilator 4.038 2020-07-11 rev v4.036'\necho '%Error: Invalid option'; "
      "exit 1");
  for (const char* simulator : {"built-in", "verilator"}) {
    const Completed done = rvscout({"check", target, program, "--simulator", simulator});
    EXPECT_EQ(done.status, 3);
    EXPECT_THAT(done.output, AllOf(HasSubstr("Verilator 4.038 is too old"), HasSubstr("5.006")));
  }
}

TEST(Cache, AnEditOfATargetWithTraceExpressionsCostsNoBuild) {
  const Scratch scratch;
  const std::string text = scratch.must({rvscout_path(), "targets", "vexriscv"});
  ASSERT_EQ(Ran(scratch, {"run", scratch.write("a.toml", text), "--programs", "1"}).status, 0);
  EXPECT_THAT(Ran(scratch, {"run", scratch.write("a.toml", "# A comment.\n" + text), "--programs", "1"}).output,
              Not(HasSubstr("Building")));
  scratch.write("a.toml", "extends = 'vexriscv'\n\ntrace.valid = 'no_such.signal'");
  EXPECT_THAT(Ran(scratch, {"run", "a.toml", "--programs", "1"}).output, HasSubstr("a.toml:3:"));
}

}  // namespace
}  // namespace rvscout
