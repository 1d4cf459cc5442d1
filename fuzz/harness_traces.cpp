#include "check/trace/compare.hpp"
#include "check/trace/play.hpp"
#include "harness.hpp"

namespace rvscout::fuzz {
namespace {

// The instructions that a trace shows, so that the model follows it for some way. It ends at the last store.
Program program_of(TraceReader& reader) {
  Program program;
  std::map<u64, u8> image;
  for (Record record; reader.next(record);) {
    if (kBootRom.contains(record.pc())) continue;
    if (image.empty()) program.entry = record.pc() & ~u64{1};
    const u32 bits = record[Field::insn];
    for (unsigned byte = 0; byte < instruction_size(bits); ++byte) image.emplace(record.pc() + byte, bits >> 8 * byte);
    if (record[Field::mem_wmask] != 0) program.tohost = record[Field::mem_addr];
  }
  program.xlen = reader.traits().xlen == 64 ? 64 : 32;
  program.entry &= low_mask(program.xlen);
  for (const auto& [address, byte] : image) program.add(address & low_mask(program.xlen), byte, 1, Content::frame);
  return program;
}

void check(std::string_view text) {
  static std::map<unsigned, Profile> profiles;
  const Program program = program_of(*read_trace(text, "first"));
  CoreOptions options;
  options.isa = widest_set(program.xlen).isa();
  options.machine_mode = options.user_mode = true;
  options.interrupts = {kExternalInterrupt, kTimerInterrupt};
  Profile& profile = profiles.try_emplace(program.xlen, options).first->second;
  profile.reset_address = program.entry;
  const auto reader = read_trace(text, "first");
  Judge judge(profile);
  judge.start(program, visibility_of(*reader), {.instructions = 1'000'000});
  play_trace(*reader, judge);
}

}  // namespace

// A trace, and perhaps another to compare it with.
void feed_trace(std::string_view input, const fs::path& /*dir*/) {
  const auto parts = parts_of(input, 2);
  const std::string_view second = parts[1].empty() ? parts[0] : parts[1];
  attempt(
      [&] { compare_traces(*read_trace(parts[0], "first"), *read_trace(second, "second"), input.size() % 2 != 0); });
  check(parts[0]);
}

}  // namespace rvscout::fuzz
