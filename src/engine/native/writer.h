// The text of LLVM IR. Only numbers and the program's own functions go into it, never a kernel's words.
#pragma once

#include <fmt/core.h>

#include <iterator>
#include <string>
#include <unordered_map>
#include <utility>

#include "support/types.h"

namespace wavegrind::engine::native {

/// A constant, or the name of a value.
using Term = std::string;

/// For every function that holds arithmetic.
constexpr std::string_view float_attribute = R"("denormal-fp-math"="dynamic,dynamic")";

/// A run of instructions. Writers within one function need different prefixes.
class Writer {
 public:
  explicit Writer(char prefix) : prefix_(prefix) {}

  template <class... Arguments>
  void line(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    fmt::format_to(std::back_inserter(text_), format, std::forward<Arguments>(arguments)...);
    text_ += '\n';
  }

  /// An instruction that has a result.
  template <class... Arguments>
  Term value(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    Term name = '%' + new_name();
    text_ += name + " = ";
    line(format, std::forward<Arguments>(arguments)...);
    return name;
  }

  Term address(std::string_view base, i64 offset) {
    return value("getelementptr inbounds i8, ptr {}, i64 {}", base, offset);
  }

  std::string new_name() { return prefix_ + std::to_string(names_++); }
  std::string take() { return std::exchange(text_, {}); }

 private:
  char prefix_;
  u32 names_ = 0;
  std::string text_;
};

/// The functions from ir_table.h that a module calls.
class Library {
 public:
  Term name_of(const char* ir) {
    const auto [entry, is_new] = names_.try_emplace(ir, "@f" + std::to_string(names_.size()));
    constexpr std::string_view placeholder = "@NAME";
    if (is_new) {
      std::string definition = ir;
      definition.insert(definition.find("{\n"), fmt::format("{} ", float_attribute));
      text_ += definition.replace(definition.find(placeholder), placeholder.size(), entry->second);
    }
    return entry->second;
  }

  const std::string& text() const { return text_; }

 private:
  std::unordered_map<const char*, Term> names_;
  std::string text_;
};

}  // namespace wavegrind::engine::native
