// What a built model offers rvscout. The two are compiled apart, so only C types cross.
#pragma once

#include <cstddef>
#include <cstdint>

namespace rvscout::harness {

// Storage stays where it is for as long as the model is loaded.
struct Port {
  const char* name;  // null ends the list
  void* data;
  unsigned bytes;
  unsigned width;
  bool input;
};

// Where a point's hits are recorded: a counter of 32 bits, a flag of 8 that is 0 or 1, or one bit.
// Eight bytes can be read at a flag or a bit.
struct Record {
  void* data;
  std::uint8_t bits;
  std::uint8_t bit;  // within the byte
};

// `fields` holds `count` texts: the first key, its value, the second key, and so on.
using PointListener = void (*)(void* self, const Record& record, const char* const* fields, std::size_t count);

// Gives the contents of a file that the RTL opens for reading, or null to leave it to the system.
// They must last as long as the model.
using FileFinder = const char* (*)(void* self, const char* name, std::size_t* size);

struct Host {
  void* self;
  PointListener add_point;
  FileFinder find_file;
};

// With `lacks_file`, `$readmemh` or `$readmemb` did not find the file that `place` names. With
// `bad_file`, it could not read what is there, and the output says why.
enum class Status : int { running, finished, stopped, fatal, lacks_file, bad_file };

struct Api {
  // Call once. Names every coverage point, and leaves the hits of `initial` blocks in their records.
  const Port* (*open)(const Host& host);
  Status (*status)();
  // Puts the model in a power-on state that depends on the seed alone. Seed 0 makes it all zeros.
  void (*restart)(int seed);
  // Turns assertions on. A restart turns them off, as the random state would trip them.
  void (*arm)();
  Status (*eval)();
  // Zeroes every record that is not a counter.
  void (*clear_marks)();
  // The end of what the RTL has printed since the restart, and then why it is not running.
  const char* (*output)();
  // Where it stopped running, as file:line.
  const char* (*place)();
  // On a model with a trace: from the next restart, writes each evaluation to an FST file. Null closes it.
  void (*dump_to)(const char* path);
};

}  // namespace rvscout::harness

extern "C" __attribute__((visibility("default"))) const rvscout::harness::Api* rvscout_harness();
