#include "bench/host_hash.h"

#include <thread>
#include <vector>

#include "bench/sha1.h"
#include "bench/stopwatch.h"
#include "support/simd.h"

namespace wavegrind::bench {
namespace {

constexpr u32 widest = 32;

template <int Width>
WAVEGRIND_INLINE void hash_range(u32* out, u32 begin, u32 end, u32 rounds) {
  using Vector [[gnu::vector_size(4 * Width)]] = u32;
  Vector lanes;
  for (int lane = 0; lane < Width; ++lane) lanes[lane] = lane;
  for (u32 first = begin; first < end; first += Width) {
    const Vector hashes = iterated_hash(lanes + first, rounds);
    std::memcpy(out + first, &hashes, sizeof hashes);
  }
}

}  // namespace

double time_host_hash(std::span<u32> out, u32 rounds, u32 threads, u32 runs) {
  const u64 share = round_up(divide_up(out.size(), threads), widest);
  double best = Seconds().wall;
  // Vectors wider than a register overlap their dependent chains, and narrower ones spill less.
  for (const auto hash :
       {Multiversioned<hash_range<8>>::at(best_simd()), Multiversioned<hash_range<16>>::at(best_simd()),
        Multiversioned<hash_range<widest>>::at(best_simd())}) {
    const Seconds time = fastest_of(runs, [&] {
      std::vector<std::jthread> workers;
      for (u64 begin = 0; begin < out.size(); begin += share) {
        workers.emplace_back(hash, out.data(), begin, std::min(begin + share, out.size()), rounds);
      }
    });
    best = std::min(best, time.wall);
  }
  return best;
}

}  // namespace wavegrind::bench
