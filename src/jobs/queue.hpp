// Jobs on their way to a simulator and back.
#pragma once

#include <variant>

#include "gen/generator.hpp"
#include "sim/simulator.hpp"

namespace rvscout {

// A draft to bind, the path of an ELF file, or a program that an earlier run made.
using Job = std::variant<Draft, std::string, Program>;

// The program that a job stands for, fitted to the target. It is valid until the next call.
class JobLoader {
 public:
  explicit JobLoader(const Target& target) : target_(target), generator_(target.profile, target.constraints) {}
  // Throws InputError.
  const Program& load(const Job& job);
  [[nodiscard]] const Drafter& drafter() const { return generator_.drafter(); }
  [[nodiscard]] Generator& generator() { return generator_; }
  // Whether a program that was generated for some target takes the same path on this one, within
  // its memory map and its bans.
  [[nodiscard]] bool suits(const Program& program) const;

 private:
  const Target& target_;
  Generator generator_;
  Program directed_;
};

// Jobs come back in the order in which they went, wherever they ran.
class Queue {
 public:
  Queue() = default;
  Queue(const Queue&) = delete;
  Queue& operator=(const Queue&) = delete;
  virtual ~Queue() = default;

  virtual void submit(Job job) = 0;
  // The oldest job that has not been taken, and its outcome. Throws what its worker met.
  virtual std::pair<Job, Outcome> take() = 0;
  // Whether `take` would return at once. It waits about this long for that, at most.
  virtual bool is_ready(int milliseconds) = 0;
  [[nodiscard]] virtual std::size_t in_flight() const = 0;
};

// How jobs reach other machines. With no launcher, they run on this one.
struct Cluster {
  std::string launcher;  // `slurm`, `lsf`, or the words of a command that runs a script elsewhere
  unsigned batch = 1;    // programs in each of its jobs
};

// For as many jobs at a time as `workers`. All arguments must outlive it.
std::unique_ptr<Queue> open_queue(const Target& target, Simulator& simulator, const Simulator::Options& options,
                                  JobLoader& loader, const Cluster& cluster, unsigned workers);

}  // namespace rvscout
