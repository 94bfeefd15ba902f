// Lets Ctrl-C end the command without leaving temporary files behind.
#pragma once

namespace wavegrind {

/// From now on SIGINT, SIGTERM and SIGHUP wait for every `PendingCleanup` to end, but two seconds at most. A
/// write past the limit on a file's size fails rather than kills. For `main`: a library leaves signals alone.
void clean_up_before_signals();

/// Made before a temporary file, and destroyed after its removal.
class PendingCleanup {
 public:
  /// Calls `throw_if_interrupted`.
  PendingCleanup();
  PendingCleanup(const PendingCleanup&) = delete;
  PendingCleanup& operator=(const PendingCleanup&) = delete;
  ~PendingCleanup();
};

/// Throws InputError if a signal is waiting.
void throw_if_interrupted();

}  // namespace wavegrind
