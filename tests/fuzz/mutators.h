// Changes that mostly keep an input readable, so that it gets past the parser to the code behind it.
#pragma once

#include <random>
#include <span>
#include <string>

namespace wavegrind::fuzz {

using Random = std::mt19937_64;

/// Replaces, repeats or drops a few numbers, words, lines or bracketed groups.
void mutate_text(std::string& text, std::span<const std::string> vocabulary, Random& random);

/// Changes instructions, or the bytes of one other section, and keeps every size.
void mutate_code_object(std::string& file, Random& random);

}  // namespace wavegrind::fuzz
