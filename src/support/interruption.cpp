#include "support/interruption.h"

#include <unistd.h>

#include <atomic>
#include <csignal>

#include "support/error.h"

namespace wavegrind {
namespace {

// A compiler gets Ctrl-C too and stops at once, but it does not get a signal that is sent to us alone.
constexpr unsigned patience_seconds = 2;

std::atomic<int> pending_cleanups = 0;
std::atomic<int> waiting_signal = 0;

void deliver() {
  std::signal(waiting_signal, SIG_DFL);
  kill(getpid(), waiting_signal);
}

void postpone(int signal) {
  if (waiting_signal.exchange(signal) != 0) return;
  if (pending_cleanups == 0) return deliver();
  std::signal(SIGALRM, [](int /*alarm*/) { deliver(); });
  alarm(patience_seconds);
}

/// A signal that our parent ignores, as `nohup` does, stays ignored for us and for our children.
void handle(int signal, void (*handler)(int)) {
  if (std::signal(signal, handler) == SIG_IGN) std::signal(signal, SIG_IGN);
}

}  // namespace

void clean_up_before_signals() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) handle(signal, postpone);
  handle(SIGXFSZ, [](int /*signal*/) {});
}

PendingCleanup::PendingCleanup() {
  throw_if_interrupted();
  ++pending_cleanups;
}

PendingCleanup::~PendingCleanup() {
  if (--pending_cleanups == 0 && waiting_signal != 0) deliver();
}

void throw_if_interrupted() {
  if (waiting_signal != 0) throw InputError("interrupted");
}

}  // namespace wavegrind
