// A saved model is read by name, whatever lists the build that wrote it had.
#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "design/target/target.hpp"
#include "search/fingerprint.hpp"
#include "search/strategy.hpp"
#include "search/traits.hpp"

namespace rvscout {
namespace {

constexpr std::size_t kRowWidth = std::size_t{3} * 48;  // The weights that each input of scout's network has.
using Numbers = std::vector<double>;

std::size_t place_of(const Names& names, std::string_view name) {
  return std::ranges::find(names, name) - names.begin();
}

Trait::List list_of(const SavedModel& model, std::size_t i) {
  return Trait{static_cast<Trait::Family>(model.part("trait families")[i]),
               static_cast<u8>(model.part("trait sorts")[i]), 0, static_cast<u32>(model.part("trait details")[i])}
      .list();
}

// The model as a build would have saved it whose lists run backward and end with one more name.
SavedModel rearranged(const SavedModel& model) {
  SavedModel other = model;
  for (const char* list : {"families", "sorts", "ops", "summary"}) {
    std::ranges::reverse(other.lists[list]);
    other.lists[list].emplace_back("unknown");
  }
  const auto size = [&](const char* list) { return model.list(list).size(); };
  const auto flip = [&](double& place, const char* list) { place = static_cast<double>(size(list) - 1) - place; };
  for (std::size_t i = 0; i < model.part("trait counts").size(); ++i) {
    flip(other.parts["trait families"][i], "families");
    flip(other.parts["trait sorts"][i], "sorts");
    const Trait::List list = list_of(model, i);
    if (list != Trait::List::none) flip(other.parts["trait members"][i], list == Trait::List::ops ? "ops" : "sorts");
  }
  const auto add_trait = [&](std::string_view family, std::string_view sort, std::string_view op) {
    other.parts["trait families"].push_back(static_cast<double>(place_of(other.list("families"), family)));
    other.parts["trait sorts"].push_back(static_cast<double>(place_of(other.list("sorts"), sort)));
    other.parts["trait members"].push_back(static_cast<double>(place_of(other.list("ops"), op)));
    other.parts["trait details"].push_back(0);
    other.parts["trait counts"].push_back(100);
  };
  add_trait("unknown", "alu", "add");
  add_trait("subject", "unknown", "add");
  add_trait("subject", "alu", "unknown");

  Numbers& shares = other.parts["group shares"] = Numbers((size("families") + 1) * (size("sorts") + 1), 1);
  for (std::size_t i = 0; i < Trait::kGroups; ++i) {
    shares[i / size("sorts") * (size("sorts") + 1) + i % size("sorts")] =
        model.part("group shares")[Trait::kGroups - 1 - i];
  }
  std::ranges::reverse(other.parts["costs"]);
  other.parts["costs"].push_back(1000);
  Numbers& network = other.parts["network"];
  const auto row = [&](std::size_t place) {
    return static_cast<std::ptrdiff_t>((Fingerprinter::kLength + place) * kRowWidth);
  };
  for (std::size_t place = 0; place < size("summary"); ++place) {
    std::copy_n(model.part("network").begin() + row(place), kRowWidth,
                network.begin() + row(size("summary") - 1 - place));
  }
  network.insert(network.begin() + row(size("summary")), kRowWidth, 1000);
  return other;
}

class SavedModels : public testing::Test {
 protected:
  // Each point stands for one op.
  void SetUp() override {
    Tally learned{points, {}};
    const auto teacher = make_strategy("scout", {target.profile, drafter, learned}, 1);
    for (int i = 0; i < 12; ++i) {
      const Draft draft = teacher->propose();
      Outcome outcome;
      for (const Packet& packet : draft.packets) {
        outcome.packets.push_back({50, HitSet(points.size())});
        for (const Item& item : packet.items) outcome.packets.back().hits.add(item.op);
        learned.add(outcome.packets.back().hits);
      }
      teacher->observe(draft, outcome);
    }
    model = teacher->save();
  }

  std::unique_ptr<Strategy> loaded(const SavedModel& saved) {
    auto strategy = make_strategy("scout", {target.profile, drafter, tally}, 2);
    strategy->load(saved);
    return strategy;
  }

  Target target = load_target("demo");
  Drafter drafter{target.profile, target.constraints};
  std::vector<Point> points = std::vector<Point>(target.profile.set().ops().size());
  Tally tally{points, {}};
  SavedModel model;
};

TEST_F(SavedModels, ListsInAnotherOrderAndWithUnknownNamesGiveTheSameSearch) {
  const auto plain = loaded(model);
  const auto other = loaded(rearranged(model));
  EXPECT_TRUE(other->save() == plain->save());
  EXPECT_TRUE(plain->save().parts.at("network") == model.parts.at("network"));
  const Draft draft = plain->propose();
  EXPECT_TRUE(other->propose() == draft);
  EXPECT_FALSE(loaded({})->propose() == draft);
}

TEST_F(SavedModels, WhatTheModelLacksStartsAfresh) {
  const std::size_t place = place_of(model.list("summary"), "kind loop");
  model.lists["summary"].at(place) = "kind other";
  model.lists["sorts"].at(index_of(Kind::loop)) = "other";
  model.lists["code book"].emplace_back("other 0");
  const SavedModel fresh = loaded({})->save();
  const SavedModel mixed = loaded(model)->save();
  EXPECT_EQ(mixed.part("costs")[place], fresh.part("costs")[place]);
  EXPECT_EQ(mixed.part("costs")[place + 1], model.part("costs")[place + 1]);
  const std::size_t row = (Fingerprinter::kLength + place) * kRowWidth;
  EXPECT_EQ(mixed.part("network")[0], fresh.part("network")[0]) << "the fingerprints have other codes";
  EXPECT_EQ(mixed.part("network")[row], fresh.part("network")[row]);
  EXPECT_EQ(mixed.part("network")[row + kRowWidth], model.part("network")[row + kRowWidth]);
  EXPECT_EQ(std::ranges::count(mixed.part("trait sorts"), index_of(Kind::loop)), 0);
  EXPECT_GT(std::ranges::count(model.part("trait sorts"), index_of(Kind::loop)), 0);
}

TEST_F(SavedModels, OnlyATraitThatNamesAListHasAMember) {
  for (std::size_t i = 0; i < model.part("trait members").size(); ++i) {
    ASSERT_TRUE(list_of(model, i) != Trait::List::none || model.part("trait members")[i] == 0) << i;
  }
}

TEST_F(SavedModels, NoListRepeatsAName) {
  for (const auto& [list, names] : model.lists)
    EXPECT_EQ(std::set(names.begin(), names.end()).size(), names.size()) << list;
}

}  // namespace
}  // namespace rvscout
