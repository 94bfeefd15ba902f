// The grammar of an `--arg` value. docs/launches.md describes it.
#pragma once

#include <string_view>

#include "api/arguments/recipe.h"
#include "loader/module.h"

namespace wavegrind::api {

/// `declared` is null for assembly without metadata, where the text alone decides the argument's kind.
/// Throws InputError.
ArgumentValue parse_value(std::string_view text, const loader::Argument* declared, u64 seed);

/// Throws InputError unless a buffer can hold this many.
void check_count(u64 count, Scalar type);

bool is_buffer(const loader::Argument& argument);

}  // namespace wavegrind::api
