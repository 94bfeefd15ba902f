// What PTX cannot say travels in comments, which keeps one text whole and loadable on a real card. The
// toolchain writes them, with tabs between the fields:
//
//   //wavegrind  argument  KERNEL  NAME  TYPE  QUALIFIERS          one for each argument, in order
//   //wavegrind  assembled  KERNEL  REGISTERS  SPILLED_BYTES
//   //wavegrind  compiler  NAME
//   //wavegrind  offset                                            ids include the launch's offset
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/types.h"

namespace wavegrind::loader::ptx {

struct ArgumentNote {
  std::string name;
  std::string type;
  std::string qualifiers;
};

struct AssemblerNote {
  u32 registers = 0;
  u32 spilled_bytes = 0;
};

struct KernelNotes {
  std::vector<ArgumentNote> arguments;
  std::optional<AssemblerNote> assembled;
};

/// By the kernel's symbol. A note that is not understood is only a comment.
std::map<std::string, KernelNotes> read_notes(std::string_view text);

bool heeds_offset(std::string_view text);

/// Such as `nvcc 13.0.88`, from a note or the comment that opens the text. Empty if neither says.
std::string compiler_of(std::string_view text);

}  // namespace wavegrind::loader::ptx
