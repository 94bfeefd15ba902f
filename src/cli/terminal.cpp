#include "cli/terminal.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdlib>
#include <system_error>

#include "report/progress.h"
#include "support/error.h"
#include "support/text.h"

namespace wavegrind::cli {
namespace {

using namespace std::chrono_literals;

bool is_terminal(std::FILE* stream) { return isatty(fileno(stream)) != 0 && environment("TERM") != "dumb"; }

bool try_print(std::FILE* stream, std::string_view text) {
  return std::fwrite(text.data(), 1, text.size(), stream) == text.size() && std::fflush(stream) == 0;
}

}  // namespace

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

report::Style style_of(std::FILE* stream) {
  report::Style style;
  if (!is_terminal(stream)) return style;
  style.colour = environment("NO_COLOR").empty();
  if (winsize window{}; ioctl(fileno(stream), TIOCGWINSZ, &window) == 0 && window.ws_col != 0) {
    style.columns = window.ws_col;
  }
  return style;
}

void print(std::FILE* stream, std::string_view text) {
  if (!try_print(stream, text))
    throw InputError("cannot write the output: " + std::generic_category().message(errno));
}

void print_message(std::string_view prefix, std::string_view message) noexcept {
  if (message.ends_with('\n')) message.remove_suffix(1);
  std::string text(prefix);
  for (const std::string_view line : split(message, '\n')) text += printable(line) + '\n';
  try_print(stderr, text);
}

ProgressBar::ProgressBar() : enabled_(is_terminal(stderr)), next_(start_ + 1s) {}

ProgressBar::~ProgressBar() {
  if (drawn_) try_print(stderr, report::erase_progress);
}

void ProgressBar::update(std::string_view label, u64 done, u64 total, std::string_view noun) {
  if (!enabled_) return;
  const Clock::time_point now = Clock::now();
  if (now < next_) return;
  next_ = now + 100ms;
  drawn_ = true;
  const double seconds = std::chrono::duration<double>(now - start_).count();
  try_print(stderr, report::render_progress(label, done, total, seconds, style_of(stderr), noun));
}

}  // namespace wavegrind::cli
