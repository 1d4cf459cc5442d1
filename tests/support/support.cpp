#include "support/support.hpp"

namespace rvscout {

Scratch::Scratch() {
  std::string pattern = fs::temp_directory_path() / "rvscout-test-XXXXXX";
  dir_ = mkdtemp(pattern.data());
}

Scratch::~Scratch() {
  std::error_code ignored;
  fs::remove_all(dir_, ignored);
}

std::string Scratch::write(const std::string& name, std::string_view text) const {
  write_file(dir_ / name, text);
  return dir_ / name;
}

std::string Scratch::must(const Words& command) const {
  const Completed done = run(command);
  EXPECT_EQ(done.status, 0) << fmt::format("{}\n", fmt::join(command, " ")) << done.output.substr(0, 3000);
  return done.output;
}

Completed Scratch::rvscout(Words arguments) const {
  arguments.insert(arguments.begin(), rvscout_path());
  return run(arguments);
}

std::string Scratch::link(const std::string& name, const std::string& code, const std::string& isa) const {
  write(name + ".S", ".globl _start, tohost\n_start:\n" + code +
                         "\npass: li t0, 1\nend: la t1, tohost\nsw t0, 0(t1)\n1: j 1b\n"
                         ".data\n.balign 8\ntohost: .dword 0, 0\nscratch: .zero 64\n");
  must({"riscv64-unknown-elf-as", "-march=" + isa, "-mno-relax", "-o", name + ".o", name + ".S"});
  must({"riscv64-unknown-elf-ld", "-m", isa.starts_with("rv32") ? "elf32lriscv" : "elf64lriscv", "-N",
        "-Ttext=0x80000000", "-o", name + ".elf", name + ".o"});
  return dir_ / (name + ".elf");
}

const char* rvscout_path() { return BINARY_DIR "/rvscout"; }

bool on_path(const std::string& program) { return run_process({"which", program}).status == 0; }

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  const std::size_t at = text.find(from);
  if (at != std::string::npos) return text.replace(at, from.size(), to);
  ADD_FAILURE() << "cannot find: " << from;
  return text;
}

std::string refusal(const std::function<void()>& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "nothing was refused";
}

}  // namespace rvscout
