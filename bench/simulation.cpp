#include "bench/simulation.h"

#include <stdexcept>

#include "api/build.h"
#include "device/catalog.h"
#include "profile/totals.h"

namespace wavegrind::bench {

Simulated simulate(const Kernel& kernel, const api::Recipe& recipe, const std::string& device,
                   const api::HostOptions& host, u32 runs) {
  const device::Device loaded = device::load_device(device);
  const api::Build build = api::build_file(kernel.file, loaded.target, {.defines = kernel.defines});
  api::Simulator simulator(build.module, api::find_kernel(*build.module, kernel.name), loaded, host);
  Simulated result{api::LaunchData(recipe)};
  result.seconds = fastest_of(runs, [&] {
    const profile::Launch launch = simulator.run(result.data.launch()).profile;
    if (launch.fault) throw std::runtime_error(launch.fault->message);
    result.instructions = profile::launch_total(launch)[profile::Counter::instructions];
  });
  return result;
}

}  // namespace wavegrind::bench
