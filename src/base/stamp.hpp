// Tells a single file that rvscout wrote from one of the user's, where the contents cannot: a trace of
// the model may be just like a trace of Spike. The stamp is an extended attribute. On a file system
// that has none, no file counts as ours.
#pragma once

#include "base/files.hpp"

namespace rvscout {

// Call once the file is whole.
void stamp(const fs::path& path);
// Whether the file is as it was when it was stamped.
bool is_stamped(const fs::path& path);

// Whether writing to the path would destroy anything. It would not for a device or an empty file.
bool has_contents(const fs::path& path);

}  // namespace rvscout
