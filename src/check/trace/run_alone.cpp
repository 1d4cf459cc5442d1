#include "check/trace/run_alone.hpp"

#include "check/checker/ending.hpp"
#include "check/checker/waiving.hpp"

namespace rvscout {

LoneRun run_alone(const Profile& profile, const Program& program, u64 limit,
                  const std::function<void(const Step&)>& each) {
  Memory memory;
  program.load_into(memory);
  Hart hart(profile, memory);
  hart.reset(program.schedule.errors);
  for (u64 count = 1; count <= limit; ++count) {
    const Step& step = hart.step();
    if (!profile.waivers.empty()) follow_miscount(hart);
    if (each) each(step);
    if (const auto code = exit_code(program, hart)) return {.instructions = count, .exit_code = code, .last = step};
    if (is_dead_end(profile, step)) return {.instructions = count, .stuck = true, .last = step};
  }
  return {.instructions = limit, .last = hart.last()};
}

}  // namespace rvscout
