#pragma once

#include <functional>
#include <string>
#include <vector>

#include "api/arguments/launch_data.h"

namespace wavegrind::bench {

constexpr const char* kernel_file = SOURCE_DIR "/bench/kernels.cl";
constexpr u32 hash_rounds = 16;

struct Kernel {
  std::string name;
  std::string file = kernel_file;
  std::vector<std::string> defines;
};

/// Every item does the same work at any size, so sizes compare by items a second. The output is the buffer
/// that starts as zeros.
struct Workload {
  std::string name;
  Kernel kernel;
  u32 items = 0;
  u32 oclgrind_items = 0;  ///< The small launch: what Oclgrind runs in a second or two on two threads.
  std::function<api::Recipe(u32 items)> recipe;
};

std::vector<Workload> main_workloads();
std::vector<Workload> untuned_workloads();
/// The gather of examples/3-gather at its full size, which would take Oclgrind half an hour.
std::vector<Workload> long_workloads();

inline Grid line(u32 items) { return {.global = {items, 1, 1}, .local = {256, 1, 1}}; }

inline api::ArgumentRecipe zeros(api::Scalar type, u64 count) {
  return {"", api::BufferRecipe{type, count * type.bytes}};
}

inline api::ArgumentRecipe random(api::Scalar type, u64 count, u64 seed, u64 limit = 0) {
  return {"", api::BufferRecipe{type, count * type.bytes, api::RandomFill{seed, limit}}};
}

template <class T>
api::ArgumentRecipe value(T number) {
  const auto bytes = std::as_bytes(std::span(&number, 1));
  return {"", api::ValueArgument{{bytes.begin(), bytes.end()}}};
}

/// Throws unless both launches left the same output. Floats may differ as fused and unfused sums do.
void check_same_output(const api::Recipe& recipe, const api::LaunchData& ours, const api::LaunchData& theirs,
                       std::string_view peer);

}  // namespace wavegrind::bench
