#include "gen/recipe.hpp"

namespace rvscout {

Recipe Recipe::uniform() {
  Recipe recipe;
  recipe.weights.fill(64);
  for (std::size_t i = 0; i < kKnobCount; ++i) recipe.knobs[i] = kKnobs[i].uniform;
  return recipe;
}

Recipe Recipe::swarm(Rng& rng) {
  // One draw serves each field: its low byte says whether the field is on, and the next how much.
  const auto draw = [&](Odds on, unsigned highest) {
    const u64 bits = rng.next();
    return static_cast<u8>(((bits >> 8 & 0xff) * (highest + 1) >> 8) * static_cast<u64>((bits & 0xff) < on));
  };
  Recipe recipe;
  const auto kept = static_cast<Odds>(rng.between(32, 192));
  for (std::size_t kind = 0; kind < kKindCount; ++kind) {
    recipe.weights[kind] = draw(kept, kind < kClassCount ? 255 : 127);
  }
  for (std::size_t i = 0; i < kKnobCount; ++i) recipe.knobs[i] = draw(170, kKnobs[i].highest);
  return recipe;
}

Recipe Recipe::mixed(const Recipe& other, Odds odds, Rng& rng) const {
  using Fields = std::array<u8, sizeof(Recipe)>;
  auto fields = std::bit_cast<Fields>(*this);
  const auto others = std::bit_cast<Fields>(other);
  u64 dice = 0;
  for (std::size_t i = 0; i < fields.size(); ++i, dice >>= 8) {
    if (i % 8 == 0) dice = rng.next();
    fields[i] ^= (fields[i] ^ others[i]) & -static_cast<int>((dice & 0xff) < odds);
  }
  return std::bit_cast<Recipe>(fields);
}

}  // namespace rvscout
