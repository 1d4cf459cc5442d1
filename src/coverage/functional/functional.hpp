// Functional coverage. It is computed from checked retirements, so it works with any simulator.
#pragma once

#include <utility>
#include "check/checker/checker.hpp"
#include "coverage/functional/cross.hpp"

namespace rvscout {

// The axes that the crosses share.
namespace axis {

// A value, or an immediate within its field.
enum Value : u8 { kZero, kOne, kMinusOne, kMin, kMax, kPositive, kNegative, kValues };
enum Hazard : u8 { kReadRs1, kReadRs2, kOverwrite, kHazards };

constexpr std::size_t kDistances = 3;
constexpr std::size_t kNoClass = kClassCount;  // the instruction is illegal, or was never fetched
constexpr std::size_t kCsrOps = 6;

// The axis of interrupts has the NMI in the place of the halt request, which has a cross of its own.
constexpr std::size_t place_of_line(unsigned line) { return line == kNmiLine ? kHaltLine : line; }
constexpr unsigned line_at(std::size_t place) { return place == kHaltLine ? kNmiLine : place; }

// What the two operand axes of an op stand for.
enum class Source : u8 { none, rs1, rs2, imm, loaded, stored };
std::array<Source, 2> sources(const Op& op);

}  // namespace axis

// Which bins a target has follows from its profile alone: see bins.cpp.
struct Bins {
  Bins(const Profile& profile, std::vector<Point>& points);

  Cross<3> operands;    // op, first operand, second operand
  Cross<4> hazard;      // kind, distance, producer, consumer
  Cross<3> branch;      // op, backward, taken
  Cross<2> alignment;   // op, address within a register's width
  Cross<3> placement;   // class, compressed, on a half word
  Cross<3> trap;        // cause, user mode, class
  Cross<3> interrupt;   // line, user mode, class
  Cross<3> halt;        // cause, user mode, class
  Cross<2> csr;         // CSR, op
  Cross<5> protection;  // matching, permissions, locked, access, user mode
};

class Functional {
 public:
  // Appends the bins to `points`.
  Functional(const Profile& profile, std::vector<Point>& points) : profile_(profile), bins_(profile, points) {}

  void begin() { recent_ = {}; }
  // Call after each retirement that the checker accepted.
  void observe(const Step& step, const std::optional<Interruption>& before, Moment when, HitSet& hits);
  // Counts the hits on combinations that have no bin, since the last call.
  u64 take_impossible_hits() { return std::exchange(impossible_hits_, 0); }

 private:
  struct Recent {
    u8 rd = 0;
    Class cls = Class::alu;
    u64 cycle = 0;
    u64 fetch_waits = 0;
  };
  // Enough to reach back to when the furthest producer was fetched.
  static constexpr std::size_t kRecent = 8;
  [[nodiscard]] const Recent& back(std::size_t distance) const { return recent_[(count_ - distance) % kRecent]; }

  template <std::size_t Axes, class... Indices>
  void hit(const Cross<Axes>& cross, HitSet& hits, Indices... indices) {
    impossible_hits_ += cross.hit(hits, indices...) ? 0 : 1;
  }
  void observe_interruption(const Interruption& taken, HitSet& hits);
  void observe_operands(const Step& step, HitSet& hits);
  void observe_hazards(const Step& step, Moment when, HitSet& hits);
  void observe_protection(u8 config, Access access, Mode mode, bool refused, HitSet& hits);
  void break_chains();

  const Profile& profile_;
  Bins bins_;
  std::array<Recent, kRecent> recent_{};
  u64 count_ = 0;
  u64 impossible_hits_ = 0;
};

}  // namespace rvscout
