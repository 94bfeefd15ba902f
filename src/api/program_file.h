// The bytes of a file of source, assembly or compiled code.
#pragma once

#include <string>
#include <string_view>

namespace wavegrind::api {

bool is_binary(std::string_view bytes);

/// Throws InputError past the limit on its size, which is lower for text than for a binary.
std::string read_program(const std::string& path);

}  // namespace wavegrind::api
