// Values sent between a run and its workers. Both ends are the same binary.
#pragma once

#include <sys/socket.h>

#include <cereal/types/optional.hpp>
#include <cereal/types/variant.hpp>

#include "base/bytes.hpp"
#include "coverage/model/outcome.hpp"
#include "gen/draft.hpp"

namespace rvscout {

template <class Archive>
void serialize(Archive& archive, Packet& packet) {
  archive(packet.items, packet.stalls);
}
template <class Archive>
void serialize(Archive& archive, Draft& draft) {
  archive(draft.setting, draft.packets, draft.pins);
}
template <class Archive>
void serialize(Archive& archive, Program& program) {
  Schedule& s = program.schedule;
  archive(program.xlen, program.entry, program.ending, program.tohost, program.bytes, program.spans,
          program.body_instructions, s.seed, s.steps, s.cues, s.errors, s.acknowledge, s.wake_line, s.wake_after,
          s.wakes, s.reset_at);
}
template <class Archive>
void serialize(Archive& archive, PacketOutcome& packet) {
  archive(packet.cycles, packet.hits.words);
}
template <class Archive>
void serialize(Archive& archive, Failure& failure) {
  archive(failure.kind, failure.title, failure.detail, failure.cycle, failure.symptom, failure.pc, failure.culprit);
}
template <class Archive>
void serialize(Archive& archive, Unchecked& unchecked) {
  archive(unchecked.custom_results, unchecked.csr_reads, unchecked.waived, unchecked.without_spike,
          unchecked.impossible_hits, unchecked.unrecorded);
}
template <class Archive>
void serialize(Archive& archive, Outcome& outcome) {
  archive(outcome.cycles, outcome.instructions, outcome.packets, outcome.counts, outcome.failure, outcome.unchecked,
          outcome.cut_short);
}

// The values' bytes, after their size.
template <class... Values>
std::string to_message(const Values&... values) {
  std::string bytes = to_bytes(u64{0}, values...);
  const u64 size = bytes.size() - sizeof size;
  std::memcpy(bytes.data(), &size, sizeof size);
  return bytes;
}

// These block until the whole message has passed. They return false if the other end is gone.

template <class... Values>
bool send_message(int socket, const Values&... values) {
  const std::string bytes = to_message(values...);
  for (std::string_view rest = bytes; !rest.empty();) {
    const ssize_t sent = TEMP_FAILURE_RETRY(send(socket, rest.data(), rest.size(), MSG_NOSIGNAL));
    if (sent < 0) return false;
    rest.remove_prefix(sent);
  }
  return true;
}

inline bool receive_all(int socket, void* data, std::size_t size) {
  for (std::size_t done = 0; done < size;) {
    const ssize_t count = TEMP_FAILURE_RETRY(recv(socket, static_cast<char*>(data) + done, size - done, 0));
    if (count <= 0) return false;
    done += count;
  }
  return true;
}

template <class... Values>
bool receive_message(int socket, Values&... values) {
  u64 size = 0;
  if (!receive_all(socket, &size, sizeof size)) return false;
  std::string bytes(size, '\0');
  if (!receive_all(socket, bytes.data(), size)) return false;
  from_bytes(std::move(bytes), values...);
  return true;
}

}  // namespace rvscout
