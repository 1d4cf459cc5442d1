// Ending a run cleanly when the user, the terminal or a scheduler says so.
#pragma once

namespace rvscout {

// From now on SIGINT, SIGTERM and SIGHUP are only noted. A second Ctrl-C ends the process at once.
void catch_stop_signals();
// The first of them that came, or 0.
int stop_signal();

}  // namespace rvscout
