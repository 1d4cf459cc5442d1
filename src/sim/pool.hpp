// Worker processes that each hold a copy of the model. RTL that crashes or never settles costs
// one worker and one program, and the run goes on.
#pragma once

#include <deque>
#include <map>
#include <variant>

#include "base/process.hpp"
#include "gen/generator.hpp"
#include "sim/testbench.hpp"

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

class Pool {
 public:
  static constexpr std::string_view kStuck = "the simulator is stuck";  // the failure's title

  // Both must outlive the pool.
  Pool(Testbench& testbench, JobLoader& loader, unsigned workers);
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;
  ~Pool();

  void submit(Job job);
  // The oldest job that has not been taken, and its outcome. Throws what its worker met.
  std::pair<Job, Outcome> take();
  [[nodiscard]] std::size_t in_flight() const { return jobs_.size(); }

 private:
  struct Worker {
    pid_t pid = 0;
    Descriptor socket;
    std::deque<u64> assigned;
  };
  struct Answer {
    Outcome outcome;
    std::string error;
    bool input_error = false;
  };

  void start(Worker& worker);
  [[noreturn]] void serve(int socket);
  void dispatch();
  void receive(Worker& worker);

  Testbench& testbench_;
  JobLoader& loader_;
  std::vector<Worker> workers_;
  std::deque<Job> jobs_;
  u64 taken_ = 0;  // the number of jobs_[0]
  std::deque<u64> unassigned_;
  std::map<u64, Answer> answers_;
};

}  // namespace rvscout
