#include "cli/child.h"

#include <fmt/core.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <system_error>
#include <vector>

#include "cli/terminal.h"
#include "support/error.h"

namespace wavegrind::cli {
namespace {

/// While it lives, the signals that would end us wait to be taken, so that we outlive the program and report.
class HeldSignals {
 public:
  HeldSignals() {
    sigemptyset(&held_);
    for (const int signal : {SIGCHLD, SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGUSR1, SIGUSR2, SIGALRM}) {
      sigaddset(&held_, signal);
    }
    sigprocmask(SIG_BLOCK, &held_, &original_);
  }
  HeldSignals(const HeldSignals&) = delete;
  HeldSignals& operator=(const HeldSignals&) = delete;
  ~HeldSignals() {
    while (take({}).si_signo != 0) continue;
    sigprocmask(SIG_SETMASK, &original_, nullptr);
  }

  const sigset_t& original_mask() const { return original_; }

  /// Its number is 0 if none came in time.
  siginfo_t take(const timespec& patience) const {
    siginfo_t info{};
    return sigtimedwait(&held_, &info, &patience) > 0 ? info : siginfo_t{};
  }

 private:
  sigset_t held_;
  sigset_t original_;
};

pid_t spawn(std::span<const std::string> command, const sigset_t& mask, bool stdout_to_stderr) {
  std::vector<char*> words;
  for (const std::string& word : command) words.push_back(const_cast<char*>(word.c_str()));
  words.push_back(nullptr);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &mask);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (stdout_to_stderr) posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  pid_t child = 0;
  const int error = posix_spawnp(&child, words[0], &actions, &attributes, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  if (error == 0) return child;
  const bool is_here = error == ENOENT && !command[0].contains('/') && access(words[0], X_OK) == 0;
  throw InputError(fmt::format("cannot run {}: {}{}", command[0], std::generic_category().message(error),
                               is_here ? fmt::format(" (did you mean ./{}?)", command[0]) : ""));
}

Ending wait_for_program(pid_t child, const HeldSignals& signals) {
  while (true) {
    int status = 0;
    for (pid_t ended = 0; (ended = waitpid(-1, &status, WNOHANG)) > 0;) {
      if (ended != child) continue;
      return WIFSIGNALED(status) ? Ending{128 + WTERMSIG(status), WTERMSIG(status)}
                                 : Ending{WEXITSTATUS(status)};
    }
    const siginfo_t info = signals.take({.tv_sec = 1});
    // The terminal signals the whole process group, and so does a program that signals us.
    const bool is_for_program = info.si_code != SI_KERNEL && info.si_pid != child;
    if (info.si_signo != 0 && info.si_signo != SIGCHLD && is_for_program) kill(child, info.si_signo);
  }
}

/// A daemon leaves the process group, and is not waited for.
void wait_for_orphans(const HeldSignals& signals) {
  constexpr timespec tick{.tv_nsec = 100'000'000};
  constexpr int quiet_ticks = 20;
  int ticks = 0;
  for (pid_t ended = 0; (ended = waitpid(0, nullptr, WNOHANG)) >= 0;) {
    if (ended > 0) continue;
    const int signal = signals.take(tick).si_signo;
    if (signal != 0 && signal != SIGCHLD) return;
    if (signal == 0 && ++ticks == quiet_ticks) {
      print_message("wavegrind: ", "waiting for the program's background processes; Ctrl-C reports now");
    }
  }
}

}  // namespace

Ending run_child(std::span<const std::string> command, bool stdout_to_stderr) {
  std::signal(SIGCHLD, SIG_DFL);  // If it were ignored, the status would be lost.
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  const HeldSignals signals;
  const Ending ending = wait_for_program(spawn(command, signals.original_mask(), stdout_to_stderr), signals);
  if (ending.signal == 0) wait_for_orphans(signals);
  return ending;
}

}  // namespace wavegrind::cli
