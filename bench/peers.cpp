#include "bench/peers.h"

#include <cstdlib>

#include "bench/workloads.h"
#include "support/files.h"
#include "toolchain/process.h"

namespace wavegrind::bench {
namespace {

hardware::Program build_on(std::string_view platform) {
  return hardware::Program::from_file(hardware::Device(platform), kernel_file);
}

Peers build_peers(u32 threads) {
  // Debian's Oclgrind does not register its driver with the loader.
  const toolchain::TemporaryFolder vendors;
  vendors.write("oclgrind.icd", "/usr/lib/oclgrind/liboclgrind-rt-icd.so\n");
  vendors.write("pocl.icd", read_file("/etc/OpenCL/vendors/pocl.icd", 4096));
  setenv("OCL_ICD_VENDORS", vendors.path("").c_str(), 1);
  for (const char* name : {"POCL_MAX_PTHREAD_COUNT", "OCLGRIND_NUM_THREADS"})
    setenv(name, std::to_string(threads).c_str(), 1);
  return {build_on("Portable Computing Language"), build_on("Oclgrind")};
}

}  // namespace

const Peers& open_peers(u32 threads) {
  // Never destroyed: the drivers' own destructors may run first.
  static const Peers& peers = *std::make_unique<Peers>(build_peers(threads)).release();
  return peers;
}

}  // namespace wavegrind::bench
