// Takes a program's coverage while the judge follows it, and credits each hit to its packet.
#pragma once

#include <functional>

#include "check/judge/judge.hpp"
#include "coverage/functional/functional.hpp"
#include "coverage/model/outcome.hpp"

namespace rvscout {

class Sampler final : public Judge::Observer {
 public:
  // Adds the points that the simulator has hit since it was last asked, and their counts if it keeps those.
  using Collect = std::function<void(HitSet& hits, std::vector<u64>& counts)>;

  // `points` are the simulator's, and the functional bins follow them. The profile must outlive this.
  Sampler(const Profile& profile, std::vector<Point> points, Collect collect = {});

  [[nodiscard]] const std::vector<Point>& points() const { return points_; }

  // The program must outlive its outcome's making. Unless `by_packet`, that has a single packet.
  // It has exact counts for the first `counted_points`.
  void start(const Program& program, bool by_packet, std::size_t counted_points = 0);
  // Only what ran before a failure earns coverage. With no trace, there is no telling when that was.
  Outcome finish(Verdict verdict, bool is_traced);

  void restart(u64 cycles) override;
  void approach(u64 pc, u64 cycles) override;
  void fetch_packets(std::size_t count, u64 cycles) override;
  void accept(const Step& step, const std::optional<Interruption>& before, Moment when, u64 cycles) override;

 private:
  void rewind();
  void start_packet(u64 cycles);
  void save_hits(u64 cycles);
  void find_next_packet();

  std::vector<Point> points_;
  Functional functional_;
  Collect collect_;

  // Of the program that is running.
  const Program* program_ = nullptr;
  Outcome outcome_;
  HitSet unsaved_hits_;
  u64 unsaved_instructions_ = 0;
  u64 saved_at_ = 0;  // the cycle
  std::size_t packet_ = 0;
  std::size_t next_cue_ = 0;
  u64 next_packet_ = 0;  // its address
};

}  // namespace rvscout
