// A built model, loaded into this process. Forked workers each get a copy.
#pragma once

#include <memory>
#include <set>

#include "harness/abi.hpp"
#include "sim/verilator/build.hpp"
#include "sim/verilator/counters.hpp"
#include "sim/verilator/signal.hpp"

namespace rvscout {

// The inputs at every evaluation, so that another testbench can repeat a simulation exactly.
struct Recording {
  struct Run {
    int seed = 0;
    u64 evaluations = 0;
    u64 unsettled = 0;   // the first evaluations, which earn no coverage
    std::string inputs;  // each input port's storage, in the order of their names
  };
  std::vector<Run> runs;
};

class Model {
 public:
  enum class Direction : u8 { input, output };

  // Only one model of a library can be loaded at a time. Throws ToolError, or InputError if the RTL
  // reads a file that is missing.
  explicit Model(const Built& built);
  Model(const Model&) = delete;
  Model& operator=(const Model&) = delete;
  ~Model() = default;

  // Throws InputError, naming the wire's place, if the port is absent or cannot serve.
  Signal connect(const Wire& wire, Direction direction);
  [[nodiscard]] unsigned width_of(const Wire& wire) const;
  [[nodiscard]] const std::vector<harness::Port>& ports() const { return ports_; }
  [[nodiscard]] bool has_port(std::string_view name) const;
  // Those that nothing is connected to. They are held at zero.
  [[nodiscard]] std::vector<std::string> idle_inputs() const;

  // To the power-on state of this seed, or to all zeros. Every input is zero.
  void restart(std::optional<u64> seed);
  // Drops the hits so far, which the random power-on state may have caused, and turns assertions on.
  void settle();
  harness::Status eval() {
    if (recording_ != nullptr) [[unlikely]]
      record();
    return api_->eval();
  }
  [[nodiscard]] std::string output() const { return api_->output(); }
  [[nodiscard]] std::string place() const { return api_->place(); }

  // Throws InputError if the status is that of a memory's file which is missing or wrong.
  void require_files(harness::Status status) const;
  [[nodiscard]] const DataFiles& data() const { return data_; }

  [[nodiscard]] Counters& counters() { return counters_; }
  void dump_to(const char* path) const { api_->dump_to(path); }
  void record_to(Recording* recording) { recording_ = recording; }

 private:
  [[nodiscard]] const harness::Port& port_of(const Wire& wire) const;
  void record();

  std::unique_ptr<void, int (*)(void*)> library_;
  const harness::Api* api_ = nullptr;
  std::vector<harness::Port> ports_;
  std::vector<harness::Port> inputs_;  // in the order of their names
  std::set<std::string> connected_;
  Counters counters_;
  DataFiles data_;
  Recording* recording_ = nullptr;
};

}  // namespace rvscout
