#pragma once

#include <algorithm>
#include <cstring>
#include <span>

namespace wavegrind::api {

/// Fills `memory` with copies of a pattern that is not empty. The last may be cut short.
inline void fill_with_copies(std::span<std::byte> memory, std::span<const std::byte> pattern) {
  // What is done is copied in ever larger pieces, up to a size that stays in the cache.
  constexpr size_t cached_bytes = 16 << 10;
  size_t done = std::min(pattern.size(), memory.size());
  std::ranges::copy(pattern.first(done), memory.begin());
  for (size_t piece = done; done < memory.size();) {
    std::memcpy(memory.data() + done, memory.data(), std::min(piece, memory.size() - done));
    done += piece;
    if (done <= cached_bytes) piece = done;
  }
}

}  // namespace wavegrind::api
