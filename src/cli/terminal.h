// The standard streams, and what each can show.
#pragma once

#include <chrono>
#include <cstdio>
#include <string>
#include <string_view>

#include "report/style.h"
#include "support/types.h"

namespace wavegrind::cli {

/// The variable's value, or an empty text.
std::string environment(const char* name);

/// Colour and the window's width on a terminal; plain text of a fixed width otherwise.
report::Style style_of(std::FILE* stream);

/// Throws InputError if the stream cannot take it all.
void print(std::FILE* stream, std::string_view text);

/// To standard error, without the control characters that a file or a compiler may have put in it.
void print_message(std::string_view prefix, std::string_view message) noexcept;

/// On standard error, if that is a terminal and the run is long. It is erased with the object.
class ProgressBar {
 public:
  ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void update(std::string_view label, u64 done, u64 total, std::string_view noun = "group");

 private:
  using Clock = std::chrono::steady_clock;
  bool enabled_ = false;
  bool drawn_ = false;
  Clock::time_point start_ = Clock::now();
  Clock::time_point next_;
};

}  // namespace wavegrind::cli
