// The C interface: it checks arguments, and turns exceptions into error texts.
#include <algorithm>
#include <cstdio>
#include <new>

#include "arch/program/formats.hpp"
#include "base/error.hpp"
#include "capi/rvscout.h"
#include "capi/session.hpp"

struct rvscout_session {
  std::unique_ptr<rvscout::Session> session;  // null if opening failed
  std::string text;                           // the last that was returned
  std::array<char, 4096> error{};             // fixed, so that reporting an error cannot fail

  // Returns whether the action succeeded.
  template <class Action>
  bool attempt(const char* call, const Action& action) noexcept {
    error[0] = '\0';
    try {
      action();
      return true;
    } catch (const std::exception& thrown) {
      std::snprintf(error.data(), error.size(), "%s: %s", call, thrown.what());
    } catch (...) {
      std::snprintf(error.data(), error.size(), "%s: an unknown exception", call);
    }
    return false;
  }
};

namespace rvscout {
namespace {

static_assert(RVSCOUT_FIELDS == kFieldCount && RVSCOUT_PC_RDATA == index_of(Field::pc_rdata));
static_assert(RVSCOUT_NO_BUS_WRITES == bit(index_of(Session::Feature::no_bus_writes)));
static_assert(RVSCOUT_FAILED == index_of(Session::Verdict::failed));

// The action's result as a number, which is 0 if it has none.
template <class Result = int, class Action>
Result number(rvscout_session* handle, const char* call, const Action& action) noexcept {
  Result result = RVSCOUT_ERROR;
  if (handle == nullptr || !handle->session) return result;
  handle->attempt(call, [&] {
    if constexpr (std::is_void_v<decltype(action(*handle->session))>) {
      action(*handle->session);
      result = 0;
    } else {
      result = static_cast<Result>(action(*handle->session));
    }
  });
  return result;
}

template <class Action>
const char* text(rvscout_session* handle, const char* call, const Action& action) noexcept {
  const int result = number(handle, call, [&](Session& session) { handle->text = action(session); });
  return result == RVSCOUT_ERROR ? "" : handle->text.c_str();
}

template <class Pointer>
Pointer given(Pointer pointer, std::string_view name) {
  if (pointer == nullptr) throw InputError("`{}` is null", name);
  return pointer;
}

std::size_t below(int index, std::size_t count, std::string_view name) {
  if (index < 0 || static_cast<std::size_t>(index) >= count) {
    throw InputError("`{}` is {}, but must be at least 0 and below {}", name, index, count);
  }
  return index;
}

const Segment& segment_of(Session& session, int index) {
  return session.segments()[below(index, session.segments().size(), "segment")];
}

std::size_t point_of(Session& session, int point) { return below(point, session.tally().points().size(), "point"); }

unsigned bus_width(int bytes) {
  if (bytes != 1 && bytes != 2 && bytes != 4 && bytes != 8) throw InputError("`bytes` is {}, not 1, 2, 4 or 8", bytes);
  return bytes;
}

bool is_fetch(int purpose) { return below(purpose, RVSCOUT_EITHER + 1, "purpose") == RVSCOUT_FETCH; }

Session::Features features_of(int bits) {
  Session::Features features;
  for (u64 rest = below(bits, 2 * RVSCOUT_NO_BUS_WRITES, "features"); rest != 0; rest &= rest - 1) {
    features.add(static_cast<Session::Feature>(std::countr_zero(rest)));
  }
  return features;
}

FileFormat format_named(std::string_view name) {
  constexpr auto kNames = std::to_array<std::string_view>({"elf", "asm", "hex", "bin"});
  const auto* found = std::ranges::find(kNames, name);
  if (found == kNames.end()) throw InputError("the format is `{}`, not elf, asm, hex or bin", name);
  return static_cast<FileFormat>(found - kNames.begin());
}

}  // namespace
}  // namespace rvscout

using namespace rvscout;

const char* rvscout_version() { return RVSCOUT_VERSION; }

rvscout_session* rvscout_open(const char* target, const char* strategy, uint64_t seed, int features) {
  auto* handle = new (std::nothrow) rvscout_session;
  if (handle == nullptr) return nullptr;
  handle->attempt(__func__, [&] {
    handle->session =
        std::make_unique<Session>(given(target, "target"), given(strategy, "strategy"), seed, features_of(features));
  });
  return handle;
}

void rvscout_close(rvscout_session* session) { delete session; }

const char* rvscout_error(const rvscout_session* session) {
  return session == nullptr ? "the session is null: take one from rvscout_open" : session->error.data();
}

int rvscout_omit_field(rvscout_session* session, int field) {
  return number(session, __func__, [&](Session& s) { s.omit(static_cast<Field>(below(field, kFieldCount, "field"))); });
}

int rvscout_add_point(rvscout_session* session, const char* name) {
  return number(session, __func__, [&](Session& s) { return s.add_point(given(name, "name")); });
}

int rvscout_next(rvscout_session* session) {
  return number(session, __func__, [](Session& s) { s.next(); });
}

int rvscout_load(rvscout_session* session, const char* path) {
  return number(session, __func__, [&](Session& s) { s.load(given(path, "path")); });
}

int64_t rvscout_entry(rvscout_session* session) {
  return number<int64_t>(session, __func__, [](Session& s) { return s.program().entry; });
}

int rvscout_segment_count(rvscout_session* session) {
  return number(session, __func__, [](Session& s) { return s.segments().size(); });
}

int64_t rvscout_segment_address(rvscout_session* session, int segment) {
  return number<int64_t>(session, __func__, [&](Session& s) { return segment_of(s, segment).address; });
}

int rvscout_segment_size(rvscout_session* session, int segment) {
  return number(session, __func__, [&](Session& s) { return segment_of(s, segment).bytes.size(); });
}

int rvscout_segment_byte(rvscout_session* session, int segment, int offset) {
  return number(session, __func__, [&](Session& s) {
    const std::vector<u8>& bytes = segment_of(s, segment).bytes;
    return bytes[below(offset, bytes.size(), "offset")];
  });
}

const char* rvscout_schedule(rvscout_session* session) {
  return text(session, __func__, [](Session& s) { return to_text(s.program().schedule); });
}

int rvscout_save(rvscout_session* session, const char* stem, const char* format) {
  return number(session, __func__, [&](Session& s) {
    const Program& program = s.program();
    const FileFormat chosen = format_named(given(format, "format"));
    const fs::path path = fs::absolute(given(stem, "stem"));
    make_folder(path.parent_path());
    write_files(program_files(program, s.profile().set(), chosen, path));
  });
}

int rvscout_start(rvscout_session* session) {
  return number(session, __func__, [](Session& s) { return s.start(); });
}

int rvscout_retire(rvscout_session* session, const uint64_t* values, const uint64_t* unknown) {
  return number(session, __func__, [&](Session& s) {
    Rvfi retirement;
    Rvfi unknown_bits;
    std::copy_n(given(values, "values"), kFieldCount, retirement.values.begin());
    if (unknown != nullptr) std::copy_n(unknown, kFieldCount, unknown_bits.values.begin());
    return s.retire(retirement, unknown_bits);
  });
}

int rvscout_set_lines(rvscout_session* session, uint32_t lines) {
  return number(session, __func__, [&](Session& s) { return s.set_lines(lines_from_version1(lines)); });
}

int rvscout_fail(rvscout_session* session, const char* title) {
  return number(session, __func__, [&](Session& s) { return s.fail(given(title, "title")); });
}

int rvscout_tick(rvscout_session* session) {
  return number(session, __func__, [](Session& s) { return s.tick(); });
}

int rvscout_finish(rvscout_session* session) {
  return number(session, __func__, [](Session& s) { return s.finish(); });
}

const char* rvscout_failure(rvscout_session* session) {
  return text(session, __func__, [](Session& s) { return s.failure(); });
}

int rvscout_write(rvscout_session* session, uint64_t address, int bytes, uint64_t data, int strobe) {
  return number(session, __func__, [&](Session& s) {
    const auto lanes = static_cast<u8>(below(strobe, bit(bus_width(bytes)), "strobe"));
    return s.write(address, bytes, {data & byte_mask(lanes), lanes});
  });
}

int rvscout_waiting(rvscout_session* session, int purpose) {
  return number(session, __func__, [&](Session& s) { s.wait(is_fetch(purpose)); });
}

int rvscout_read(rvscout_session* session, uint64_t address, int bytes, int purpose, uint64_t* data) {
  return number(session, __func__, [&](Session& s) {
    uint64_t& result = *given(data, "data");
    const Transfer transfer{.address = address, .fetch = is_fetch(purpose), .may_fetch = purpose == RVSCOUT_EITHER};
    const Reply reply = s.player().perform(transfer, {bus_width(bytes)});
    result = reply.lanes[0].data & low_mask(8 * bytes);
    return reply.error;
  });
}

int rvscout_draw_waits(rvscout_session* session, int purpose) {
  return number(session, __func__, [&](Session& s) { return s.player().draw_waits(is_fetch(purpose)); });
}

int64_t rvscout_lines(rvscout_session* session) {
  return number<int64_t>(session, __func__, [](Session& s) { return lines_to_version1(s.player().lines()); });
}

int rvscout_reset_due(rvscout_session* session) {
  return number(session, __func__, [](Session& s) { return s.reset_due(); });
}

int rvscout_hit(rvscout_session* session, int point) {
  return number(session, __func__, [&](Session& s) { s.hit(point_of(s, point)); });
}

int rvscout_covered(rvscout_session* session) {
  return number(session, __func__,
                [](Session& s) { return s.tally().code().covered + s.tally().functional().covered; });
}

int rvscout_total(rvscout_session* session) {
  return number(session, __func__, [](Session& s) { return s.tally().code().total + s.tally().functional().total; });
}

int rvscout_point_count(rvscout_session* session) {
  return number(session, __func__, [](Session& s) { return s.tally().points().size(); });
}

const char* rvscout_point_name(rvscout_session* session, int point) {
  return text(session, __func__, [&](Session& s) { return s.tally().points()[point_of(s, point)].name; });
}

int rvscout_point_hits(rvscout_session* session, int point) {
  return number(session, __func__, [&](Session& s) { return s.tally().packets(point_of(s, point)); });
}

const char* rvscout_summary(rvscout_session* session) {
  return text(session, __func__, [](Session& s) { return s.summary(); });
}
