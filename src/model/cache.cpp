#include "model/cache.h"

#include <algorithm>

namespace wavegrind::model {

Caches::Caches(u32 count, u64 lines, u32 ways)
    : ways_(ways),
      set_bytes_(has_few_ways() ? sizeof(SmallSet) : sizeof(LargeSet)),
      sets_(std::max<u64>(lines / ways, 1)),
      pitch_((sets_.value() | 1) * set_bytes_),
      storage_(count * pitch_),
      used_pitch_(divide_up(sets_.value(), 64)),
      used_(u64{count} * used_pitch_) {}

void Caches::clear() {
  for (size_t word = 0; word < used_.size(); ++word) {
    if (used_[word] == 0) continue;
    std::byte* sets = storage_.data() + word / used_pitch_ * pitch_ + word % used_pitch_ * 64 * set_bytes_;
    for (const u32 set : SetBits(std::exchange(used_[word], 0)))
      std::memset(sets + set * set_bytes_, 0, set_bytes_);
  }
}

}  // namespace wavegrind::model
