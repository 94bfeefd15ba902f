// Fails if a change to histogram.cl breaks its result or its use of memory.
#undef NDEBUG
#include <wavegrind/wavegrind.h>

#include <cassert>
#include <cstdio>

int main() try {
  const wavegrind::Result result = wavegrind::Launch("histogram.cl")
                                       .device("mi210")
                                       .global(65536)
                                       .local(256)
                                       .arg("in", "uchar:65536:range")
                                       .arg("bins", std::vector<unsigned>(256))
                                       .run();

  assert(result.buffer<unsigned>("bins") == std::vector<unsigned>(256, 256));
  assert(result.total()["lds_conflict_cycles"] == 0);
  assert(result.total()["global_load_sectors"] == 65536 / 32);  // Each byte is read once.
  assert(result.line(9)["global_atomic_requests"] == 65536 / 64);
  assert(result.scratch_bytes() == 0);
  std::puts(result.report().c_str());
} catch (const wavegrind::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
