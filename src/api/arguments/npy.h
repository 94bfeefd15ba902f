// NumPy's file format, as numpy.lib.format describes it.
#pragma once

#include <span>
#include <string>

#include "api/arguments/recipe.h"

namespace wavegrind::api {

bool is_npy(const InputFile& file);

/// A buffer that holds a file's array. Records are read as bytes, and complex numbers as pairs.
/// Throws InputError.
BufferRecipe parse_npy(const std::shared_ptr<const InputFile>& file);

/// A file of `data`, with the recipe's type and shape.
std::string format_npy(const BufferRecipe& recipe, std::span<const std::byte> data);
void write_npy(const std::string& path, const BufferRecipe& recipe, std::span<const std::byte> data);

}  // namespace wavegrind::api
