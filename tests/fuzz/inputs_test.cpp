// Replays inputs/HARNESS/*. Each file's name starts with what must become of it.
#include "harness.hpp"
#include "support/support.hpp"

namespace rvscout {
namespace {

Words harness_names() {
  Words names;
  for (const auto& each : fuzz::harnesses()) names.push_back(each.first);
  return names;
}

class KeptInputs : public testing::TestWithParam<std::string> {};

TEST_P(KeptInputs, AreAcceptedOrRefusedAsTheirNamesSay) {
  const Scratch scratch;
  unsigned accepted = 0;
  for (const fs::directory_entry& entry : fs::directory_iterator(SOURCE_DIR "/tests/fuzz/inputs/" + GetParam())) {
    const fs::path& path = entry.path();
    SCOPED_TRACE(path);
    const auto refusal = fuzz::feed(fuzz::harnesses().at(GetParam()), read_file(path), scratch / "");
    EXPECT_THAT(path.filename(), testing::StartsWith(refusal ? "refused-" : "accepted-")) << refusal.value_or("");
    accepted += refusal ? 0 : 1;
  }
  EXPECT_GT(accepted, 0) << "the fuzzer needs a valid input to start from";
}

INSTANTIATE_TEST_SUITE_P(Fuzz, KeptInputs, testing::ValuesIn(harness_names()), name_of);

}  // namespace
}  // namespace rvscout
