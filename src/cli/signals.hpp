// Ending a run cleanly when the user, the terminal or a scheduler says so.
#pragma once

namespace rvscout {

// For the time before there is anything to save: SIGINT, SIGTERM and SIGHUP end the process with kCutShort.
void exit_on_stop_signals();
// From now on they are only noted. A second Ctrl-C ends the process at once.
void catch_stop_signals();
// The first of them that came, or 0.
int stop_signal();

}  // namespace rvscout
