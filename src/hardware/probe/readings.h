// What the microbenchmarks saw, before anything is concluded from it. A part that was not run is empty.
#pragma once

#include <string>
#include <vector>

#include "support/types.h"

namespace wavegrind::hardware::probe {

/// What the driver tells. It leaves at 0 or empty what it does not know.
struct Card {
  std::string name;
  std::string platform;
  std::string driver;
  u32 compute_capability = 0;  ///< NVIDIA's, such as 90.
  u32 compute_units = 0;
  u32 simds_per_unit = 0;  ///< AMD's drivers count a work-group processor as one unit with twice the SIMDs.
  u32 clock_mhz = 0;
  u64 memory_bytes = 0;
};

/// Every lane is in a row of its own, and in one of two banks: lane n in the second if `n & mask` has an odd
/// number of ones. There is a time for each mask from 0.
struct BankSplits {
  bool write = false;
  u32 bytes = 0;
  bool paired = false;  ///< Lanes 2n and 2n + 1 share an address, and count as one lane n.
  std::vector<double> microseconds;
};

struct Chase {
  u64 bytes = 0;           ///< That the chain runs through.
  double nanoseconds = 0;  ///< For each load.
};

struct Stream {
  u32 bytes = 0;  ///< For each lane.
  std::vector<double> read_microseconds;
  std::vector<double> copy_microseconds;
};

struct Readings {
  Card card;

  std::vector<double> bank_stride_microseconds;  ///< Of 32 lanes that are 1, 2, 4, ... words apart.
  std::vector<BankSplits> bank_splits;

  std::vector<double> local_nanoseconds;
  std::vector<Chase> chases;  ///< By rising size.

  u64 buffer_bytes = 0;  ///< That each stream and each walk by columns passes over.
  std::vector<Stream> streams;
  std::vector<double> column_microseconds;  ///< With rows of `column_bytes`, then twice that, and so on.

  std::vector<double> lone_launch_microseconds;    ///< Between the start and the end of an event.
  std::vector<double> queued_launch_microseconds;  ///< For each of many that were waiting in the queue.
};

constexpr u32 column_bytes = 128;

std::string to_json(const Readings& readings);
/// Throws InputError.
Readings load_readings(const std::string& path);

}  // namespace wavegrind::hardware::probe
