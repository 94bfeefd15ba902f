// An access to an image by each active lane, by the rules of section 8 of the OpenCL 1.2 specification.
// An instruction set says only where its descriptors and operands are.
#pragma once

#include <functional>

#include "engine/image/image.h"
#include "engine/wave.h"

namespace wavegrind::engine::image {

/// What an instruction's descriptors say.
struct Binding {
  u64 address = 0;  ///< Of the first texel. An image that does not lie within one region is a fault.
  Shape shape;
  Encoding encoding;
  Sampler sampler;
  bool tiled = true;             ///< As caches see it. The caller's memory always holds rows.
  bool snaps_to_texels = false;  ///< As in `round_to_nearest_texel`.
};

/// `sample` takes floats. The others take integers, and outside the image read the border or write nothing.
enum class Action : u8 { sample, load, store };

struct Instruction {
  Action action = Action::sample;
  /// Called at each execution. It may throw Trap.
  std::function<Binding(Wave&, Worker&)> bind;
  /// Vectors, with an array's layer last. Those that the image has no axis for are not read; absent ones are
  /// 0.
  std::array<Value, 3> coordinates{};
  /// Vectors: the components of a Colour that are read or written. They may overlap the coordinates.
  std::array<Value, 4> components{};
  bool narrow = false;  ///< Components have 16 bits: halves, or the low bits of integers.
  Value mask = built_in::exec;
  bool counts_as_load = true;  ///< As in MemoryInstruction.
};

}  // namespace wavegrind::engine::image
