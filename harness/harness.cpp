// Wraps a Verilated model, whose prefix is Vtop, as a shared library. ports.inc is generated, and so
// is marks.inc for a model on the fast path.
#include <cstdarg>
#include <cstdio>
#include <cstring>
#include <new>
#include <unordered_map>
#include <utility>

#include "Vtop.h"
#include "Vtop__Syms.h"
#include "abi.hpp"
#include "hooks.hpp"
#if VM_TRACE
#include "verilated_fst_c.h"
#endif

void Vtop___024root___eval_static(Vtop___024root*);
void Vtop___024root___eval_initial(Vtop___024root*);

namespace rvscout::harness {

bool registering = false;

namespace {

// Verilator calls back through plain functions, so this is one for the process.
struct State {
  Host host{};
  VerilatedContext* context = nullptr;
  Vtop* top = nullptr;
  std::vector<Port> ports;
  struct Registered {
    std::uint32_t* counter;
    std::vector<std::string> fields;
  };
  std::vector<Registered> points;
  Status status = Status::running;
  std::string output;
  std::string place;
} state;

struct Abort {};

using Records = std::unordered_map<const void*, Record>;

#if __has_include("marks.inc")
#include "marks.inc"

// By the address of the counter that each stands in for.
Records marked_records(Vtop___024root* vlSelf) {
  Vtop__Syms* vlSymsp = vlSelf->vlSymsp;
  RvscoutMarks& marks = vlSelf->marks;
  Records records(sizeof kMarks / sizeof(Mark));
  for (const Mark& mark : kMarks) {
    auto* bytes = reinterpret_cast<std::uint8_t*>(mark.kind == Mark::rose ? marks.rose : marks.fell);
    records[&COUNTERS[mark.counter]] = mark.kind == Mark::flag
                                           ? Record{&marks.flags[mark.index], 8, 0}
                                           : Record{bytes + mark.index / 8, 1, std::uint8_t(mark.index % 8)};
  }
  return records;
}
void clear_marks() { state.top->rootp->marks.clear(); }
#else
Records marked_records(Vtop___024root* /*root*/) { return {}; }
void clear_marks() {}
#endif

#if VM_TRACE
std::string waves_path;
VerilatedFstC* waves = nullptr;

void dump_to(const char* path) {
  if (waves != nullptr) std::exchange(waves, nullptr)->close();
  waves_path = path != nullptr ? path : "";
}
void dump() {
  if (waves_path.empty()) return;
  if (waves == nullptr) {
    state.top->trace(waves = new VerilatedFstC, 99);
    waves->open(waves_path.c_str());
  }
  waves->dump(state.context->time());
}
#else
void dump_to(const char* /*path*/) {}
void dump() {}
#endif

void end(Status status, const char* file, int line, const char* why) {
  if (state.status != Status::running) return;
  state.status = status;
  state.place = std::string(file != nullptr ? file : "") + ":" + std::to_string(line);
  print("%s: %s\n", state.place.c_str(), why);
}

template <class Action>
Status guarded(Action&& action) {
  try {
    action();
  } catch (const Abort&) {
    if (state.status != Status::bad_file) state.status = Status::fatal;
  }
  return state.status;
}

// Building the state anew where it stands is safe for strings and queues, as a byte copy is not.
void restart(int seed) {
  state.context->randReset(seed != 0 ? 2 : 0);
  state.context->randSeed(seed != 0 ? seed : 1);
  state.context->assertOn(false);
  state.context->time(0);
  state.context->errorCount(0);
  Vtop__Syms* symbols = state.top->rootp->vlSymsp;
  symbols->~Vtop__Syms();
  std::memset(static_cast<void*>(symbols), 0, sizeof *symbols);
  new (symbols) Vtop__Syms(state.context, "TOP", state.top);
  symbols->__Vm_didInit = false;
  state.status = Status::running;
  state.output.clear();
}

const Port* open(const Host& host) {
  state = {};  // the library may have stayed loaded since an earlier use
  state.host = host;
  state.context = new VerilatedContext;
  state.context->threads(1);
  state.context->traceEverOn(VM_TRACE);
  state.context->randReset(2);
  state.context->randSeed(1);
  state.context->commandArgs(0, static_cast<const char**>(nullptr));
  registering = true;
  state.top = new Vtop(state.context, "TOP");
  registering = false;
  Vtop___024root& root = *state.top->rootp;
  const auto* first = reinterpret_cast<const char*>(root.vlSymsp);
  const Records marked = marked_records(&root);
  for (const State::Registered& point : std::exchange(state.points, {})) {
    // A counter on the heap would not outlive a restart.
    const auto* counter = reinterpret_cast<const char*>(point.counter);
    if (counter < first || counter >= first + sizeof(Vtop__Syms)) continue;
    std::vector<const char*> fields;
    for (const std::string& field : point.fields) fields.push_back(field.c_str());
    const auto mark = marked.find(point.counter);
    host.add_point(host.self, mark != marked.end() ? mark->second : Record{point.counter, 32, 0}, fields.data(),
                   fields.size());
  }
  clear_marks();
  guarded([&] {
    Vtop___024root___eval_static(&root);
    Vtop___024root___eval_initial(&root);
  });

#define PORT(name, member, width, input) state.ports.push_back({name, &root.member, sizeof root.member, width, input});
#include "ports.inc"
  state.ports.push_back({});
  return state.ports.data();
}

Status eval() {
  state.context->timeInc(1);
  return guarded([] {
    state.top->eval_step();
    dump();
  });
}

}  // namespace

int print(const char* format, ...) {
  constexpr std::size_t kKept = 2000;
  char line[kKept];
  va_list arguments;
  va_start(arguments, format);
  const int length = std::vsnprintf(line, sizeof line, format, arguments);
  va_end(arguments);
  state.output += line;
  if (state.output.size() > 2 * kKept) state.output.erase(0, state.output.size() - kKept);
  return length;
}

void add_point(std::uint32_t* counter, const std::vector<std::string>& fields) {
  state.points.push_back({counter, fields});
}

}  // namespace rvscout::harness

using rvscout::harness::Status;

void vl_finish(const char* file, int line, const char* /*scope*/) {
  rvscout::harness::end(Status::finished, file, line, "$finish");
}

void vl_stop(const char* file, int line, const char* /*scope*/) {
  rvscout::harness::end(Status::stopped, file, line, "stopped");
}

void vl_warn(const char* file, int line, const char* /*scope*/, const char* message) {
  using rvscout::harness::state;
  if (file == nullptr) file = "";
  rvscout::harness::print("%%Warning: %s:%d: %s\n", file, line, message);
  // An empty name is the usual way to say that a memory has no file.
  if (std::strcmp(message, "$readmem file not found") != 0 || *file == '\0' || state.status != Status::running) return;
  state.status = Status::lacks_file;
  state.place = file;
}

// The model is linked with --wrap=fopen, so that rvscout decides where the RTL's files come from.
extern "C" std::FILE* __real_fopen(const char* name, const char* mode);
extern "C" std::FILE* __wrap_fopen(const char* name, const char* mode) {
  const rvscout::harness::Host& host = rvscout::harness::state.host;
  const bool only_reads = *mode == 'r' && std::strchr(mode, '+') == nullptr;
  std::size_t size = 0;
  const char* bytes = only_reads ? host.find_file(host.self, name, &size) : nullptr;
  return bytes != nullptr ? fmemopen(const_cast<char*>(bytes), size, "r") : __real_fopen(name, mode);
}

// The generated code does not expect this to return.
void vl_fatal(const char* file, int line, const char* /*scope*/, const char* message) {
  const bool is_of_file = std::strncmp(message, "$readmem", std::strlen("$readmem")) == 0;
  rvscout::harness::end(is_of_file ? Status::bad_file : Status::fatal, file, line, message);
  throw rvscout::harness::Abort{};
}

const rvscout::harness::Api* rvscout_harness() {
  using namespace rvscout::harness;
  static const Api api{rvscout::harness::open,
                       [] { return state.status; },
                       restart,
                       [] { state.context->assertOn(true); },
                       eval,
                       clear_marks,
                       [] { return state.output.c_str(); },
                       [] { return state.place.c_str(); },
                       dump_to};
  return &api;
}
