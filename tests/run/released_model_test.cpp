// The model in a store of format 2 gets the names that its numbers stood for.
#include "run/store/released_model.hpp"

#include "design/target/target.hpp"
#include "run/store/store.hpp"
#include "search/traits.hpp"
#include "support/run.hpp"

namespace rvscout {
namespace {

class ReleasedModel : public testing::Test {
 protected:
  void SetUp() override {
    fs::copy(SOURCE_DIR "/tests/run/released/run/run.db.xz", scratch / "run.db.xz");
    scratch.must({"xz", "--decompress", "run.db.xz"});
    stored = read_store(scratch / "");
  }
  Scratch scratch;
  Stored stored;
  Target demo = load_target("demo");
};

TEST_F(ReleasedModel, EveryTraitKeepsItsMeaning) {
  const SavedModel model = stored.model_for(demo.profile);
  const auto keys = stored.model.part("trait keys");
  ASSERT_EQ(keys.size(), 6601);
  ASSERT_EQ(model.part("trait members").size(), keys.size());
  const Renumbering family(model.list("families"), Trait::family_names());
  const Renumbering sort(model.list("sorts"), Trait::sort_names());
  std::size_t ops = 0;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const Trait trait{static_cast<Trait::Family>(family(model.part("trait families")[i]).value_or(0)),
                      static_cast<u8>(sort(model.part("trait sorts")[i]).value_or(0)),
                      static_cast<u16>(model.part("trait members")[i]),
                      static_cast<u32>(model.part("trait details")[i])};
    ASSERT_TRUE(trait.list() != Trait::List::none || trait.member == 0) << i;
    if (trait.list() != Trait::List::ops || trait.sort >= kClassCount) continue;
    const Op* op = demo.profile.set().find(model.list("ops").at(trait.member));
    ASSERT_NE(op, nullptr);
    ASSERT_EQ(index_of(op->cls), trait.sort) << op->name;
    ++ops;
  }
  EXPECT_GT(ops, 1000);
}

TEST_F(ReleasedModel, CostsAndSharesKeepTheirPlaces) {
  const SavedModel model = stored.model_for(demo.profile);
  EXPECT_EQ(model.list("summary").size(), model.part("costs").size());
  EXPECT_EQ(model.list("summary").at(16), "kind loop");
  EXPECT_EQ(model.list("summary").at(40), "twist interrupt");
  EXPECT_EQ(model.list("summary").at(55), "fetch wait");
  ASSERT_EQ(model.part("group shares").size(), 12 * 31);
  EXPECT_EQ(model.part("group shares")[3 * 31 + 12], stored.model.part("group shares")[3 * 32 + 12]);
}

TEST_F(ReleasedModel, OpsAreNamedByTheTargetThatTheRunHad) {
  const Names ops = stored.model_for(demo.profile).list("ops");
  const Profile other = Profile::portable(Isa::parse("rv32i_zicsr_zbkb"));
  EXPECT_EQ(stored.model_for(other).list("ops"), ops);

  stored.target.name = scratch / "gone.toml";
  EXPECT_EQ(stored.model_for(demo.profile).list("ops"), ops) << "the new target's ops agree with the model";
  EXPECT_TRUE(stored.model_for(other).list("ops").empty()) << "these do not";
}

TEST_F(ReleasedModel, ZbkbHadNoOps) {
  const Profile profile = Profile::portable(Isa::parse("rv32ic_zbkb"));
  const Profile without = Profile::portable(Isa::parse("rv32ic"));
  const SavedModel numbered{{{"costs", {1.}}}, {}};
  EXPECT_EQ(name_released_model(numbered, std::array{&profile}).list("ops"),
            name_released_model(numbered, std::array{&without}).list("ops"));
}

}  // namespace
}  // namespace rvscout
