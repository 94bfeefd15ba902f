// One execution of an image instruction: from coordinates to checked texels, events and registers.
#include "engine/image/access.h"

#include "engine/image/axis.h"
#include "engine/image/channel.h"
#include "engine/image/layout.h"
#include "engine/image/transfer.h"
#include "engine/lanewise.h"
#include "engine/memory/request.h"
#include "support/bits.h"

namespace wavegrind::engine::image {
namespace {

struct Located {
  Instruction instruction;
  u32 index;
  u32 wave_size;
};

using Single = lanes::Format<f32>;
using Position = std::array<const Index*, 3>;
/// In the order of memory. Only the channels that the instruction uses are filled.
using Channels = std::array<Row, 4>;

/// Texture units round to the nearest and keep denormals, whatever mode the kernel is in.
struct DefaultFloatMode {
  const Wave& wave;
  WAVEGRIND_INLINE explicit DefaultFloatMode(const Wave& running) : wave(running) {
    if (wave.float_modes.single != FloatMode{}) FloatMode{}.apply();
  }
  WAVEGRIND_INLINE ~DefaultFloatMode() {
    if (wave.float_modes.single != FloatMode{}) wave.float_modes.single.apply();
  }
};

class Execution {
 public:
  WAVEGRIND_INLINE Execution(const Located& site, Wave& wave, Worker& worker, LaneMask active)
      : site_(site),
        wave_(wave),
        worker_(worker),
        active_(active),
        binding_(site.instruction.bind(wave, worker)),
        texel_bytes_(binding_.encoding.texel_bytes()),
        rows_(row_layout(binding_.shape, texel_bytes_)),
        place_(worker.memory->find(binding_.address)),
        event_{.instruction = site.index,
               .direction = site.instruction.action == Action::store ? Direction::write : Direction::read,
               .region = place_.index} {
    if (std::max<u64>(rows_.bytes, texel_bytes_) > std::min(place_.room(), max_image_bytes)) {
      throw Trap{"out-of-bounds", "the image that its descriptor gives does not lie within one buffer"};
    }
    event_.base = place_.region->physical + place_.offset;
    event_.texels = binding_.shape.geometry != Geometry::buffer;
  }

  WAVEGRIND_INLINE void run() {
    const Action action = site_.instruction.action;
    Channels channels;
    if (action == Action::sample && binding_.sampler.filter == Filter::linear &&
        !binding_.encoding.is_integer()) {
      blend(channels);
      return deliver(channels);
    }
    std::array<Index, 3> index;
    Position position{&only_texel, &only_texel, &only_texel};
#pragma GCC unroll 1
    for (u32 axis = 0; axis < coordinate_count(binding_.shape.geometry); ++axis) {
      find_single(axis, index[axis]);
      position[axis] = &index[axis];
    }
    Row offsets;
    const LaneMask inside = locate(position, offsets);
    if (action == Action::store) return write(offsets, inside);
    read(offsets, inside, channels);
    deliver(channels);
  }

 private:
  /// Zeros where there is no value, or no lane.
  template <class Words>
  WAVEGRIND_INLINE void load(Value value, Words& row) const {
    static constexpr Row zeros{};
    const u32* low = value ? wave_.words(value) : zeros.data();
    const u32* high = site_.wave_size == max_lanes ? low + half_lanes : zeros.data();
#pragma GCC ivdep
    for (u32 lane = 0; lane < half_lanes; ++lane) {
      row[lane] = std::bit_cast<typename Words::value_type>(low[lane]);
      row[half_lanes + lane] = std::bit_cast<typename Words::value_type>(high[lane]);
    }
  }

  WAVEGRIND_INLINE void find_single(u32 axis, Index& index) const {
    const u32 size = binding_.shape.size[axis];
    const Value coordinate = site_.instruction.coordinates[axis];
    if (site_.instruction.action != Action::sample) {
      load(coordinate, index.texel);
      index.inside = lanes_where([&](size_t lane) { return index.texel[lane] < size; });
      return;
    }
    Reals positions;
    load(coordinate, positions);
    const bool is_layer = axis == dimensions(binding_.shape.geometry);
    if (is_layer) {
      round_to_layer(positions);
    } else {
      round_to_nearest_texel(positions, size, binding_.sampler, binding_.snaps_to_texels);
    }
    find_addressed(positions, size, is_layer ? Addressing::clamp_to_edge : binding_.sampler.addressing,
                   index);
  }

  /// Tells the observer, and returns the lanes that are in the image. The offsets of the others are 0.
  WAVEGRIND_INLINE LaneMask locate(const Position& position, Row& offsets) {
    const LaneMask inside = active_ & position[0]->inside & position[1]->inside & position[2]->inside;
    const Row &x = position[0]->texel, &y = position[1]->texel, &z = position[2]->texel;
    const u32 bytes = texel_bytes_;
    const u32 row_pitch = rows_.row_pitch, slice_pitch = rows_.slice_pitch;
    each_lane(inside, [&](size_t lane, u32 counts) {
      offsets[lane] = (x[lane] * bytes + y[lane] * row_pitch + z[lane] * slice_pitch) & counts;
    });
    if (inside == 0) return 0;
    Row in_tiles;
    const bool tiled = binding_.tiled && has_tiles(binding_.shape);
    if (tiled) {
      const Layout device = tiled_layout(binding_.shape, bytes);
      const u32 tile_pitch = device.row_pitch, tile_slice_pitch = device.slice_pitch;
      for (u32 lane = 0; lane < max_lanes; ++lane)
        in_tiles[lane] =
            tiled_offset(x[lane] * bytes, y[lane], tile_pitch, bytes) + z[lane] * tile_slice_pitch;
    }
    event_.lanes = describe_lanes((tiled ? in_tiles : offsets).data(), texel_bytes_, inside);
    const u32 runs = std::popcount(event_.lanes.run_starts());
    worker_.access_work += 30 + 2 * texel_bytes_ + 2 * runs;
    worker_.quantum_left -= runs;
    worker_.observer->on_access(worker_.origin, event_);
    event_.continues = true;
    return inside;
  }

  WAVEGRIND_INLINE u32 channels_read() const {
    u32 sources = 0;
    for (u32 component = 0; component < 4; ++component) {
      if (site_.instruction.components[component])
        sources |= 1U << static_cast<u32>(binding_.encoding.swizzle[component]);
    }
    return sources >> static_cast<u32>(Source::first);
  }

  WAVEGRIND_INLINE void read(const Row& offsets, LaneMask inside, Channels& channels) const {
    const Encoding& encoding = binding_.encoding;
    const ChannelReader reader = channel_reader(encoding, worker_.program->simd);
    for (const u32 channel : SetBits(channels_read())) {
      if (channel >= encoding.channels) {
        channels[channel] = {};
      } else {
        reader(place_.host() + channel * encoding.channel_bytes, offsets.data(), inside,
               channels[channel].data());
      }
    }
  }

  WAVEGRIND_INLINE void blend(Channels& channels) {
    const DefaultFloatMode mode(wave_);
    const Shape& shape = binding_.shape;
    const u32 axes = dimensions(shape.geometry);
    std::array<Neighbours, 3> neighbours;
#pragma GCC unroll 1
    for (u32 axis = 0; axis < axes; ++axis) {
      Reals coordinates;
      load(site_.instruction.coordinates[axis], coordinates);
      find_neighbours(coordinates, shape.size[axis], binding_.sampler, neighbours[axis]);
    }
    Position position{&only_texel, &only_texel, &only_texel};
    if (is_array(shape.geometry)) {
      find_single(axes, neighbours[axes].index[0]);
      position[axes] = &neighbours[axes].index[0];
    }
    event_.texels = 1 << axes;
    std::array<Reals, 4> sums{};
    for (u32 corner = 0; corner < 1U << axes; ++corner) {
      Reals weights;
      weights.fill(1);
      for (u32 axis = 0; axis < axes; ++axis) {
        const u32 side = corner >> axis & 1;
        position[axis] = &neighbours[axis].index[side];
        for (u32 lane = 0; lane < max_lanes; ++lane) weights[lane] *= neighbours[axis].weight[side][lane];
      }
      Row offsets;
      const LaneMask inside = locate(position, offsets);
      read(offsets, inside, channels);
      for (const u32 channel : SetBits(channels_read())) {
        for (u32 lane = 0; lane < max_lanes; ++lane) {
          // A texel of no weight is left out, so that an infinity beside the sample does not spoil it.
          const f32 part = weights[lane] * std::bit_cast<f32>(channels[channel][lane]);
          sums[channel][lane] += weights[lane] == 0 ? 0 : part;
        }
      }
    }
    for (const u32 channel : SetBits(channels_read())) {
      for (u32 lane = 0; lane < max_lanes; ++lane)
        channels[channel][lane] = std::bit_cast<u32>(lanes::rounded<f32>(sums[channel][lane]));
    }
  }

  WAVEGRIND_INLINE void deliver(const Channels& channels) const {
    const Encoding& encoding = binding_.encoding;
    const u32 one = encoding.is_integer() ? 1 : Single::one;
    for (u32 component = 0; component < 4; ++component) {
      const Value target = site_.instruction.components[component];
      if (!target) continue;
      const Source source = encoding.swizzle[component];
      Row row;
      if (source >= Source::first) {
        const Row& channel = channels[static_cast<u32>(source) - static_cast<u32>(Source::first)];
        for (u32 lane = 0; lane < max_lanes; ++lane) row[lane] = channel[lane];
      } else {
        row.fill(source == Source::one ? one : 0);
      }
      if (site_.instruction.narrow) narrow_components(encoding, row.data(), worker_.program->simd);
      for (u32 first = 0; first < site_.wave_size; first += half_lanes)
        detail::commit(wave_.words(target) + first, row.data() + first, active_ >> first);
    }
  }

  WAVEGRIND_INLINE void write(const Row& offsets, LaneMask inside) const {
    const DefaultFloatMode mode(wave_);
    const Encoding& encoding = binding_.encoding;
    const ChannelWriter writer = channel_writer(encoding, worker_.program->simd);
    for (u32 channel = 0; channel < encoding.channels; ++channel) {
      const std::optional<u32> component = component_in(encoding, channel);
      Row row;
      load(component ? site_.instruction.components[*component] : Value{}, row);
      if (site_.instruction.narrow) widen_components(encoding, row.data(), worker_.program->simd);
      worker_.memory_changed |=
          writer(place_.host() + channel * encoding.channel_bytes, offsets.data(), inside, row.data()) &&
          worker_.watching;
    }
  }

  const Located& site_;
  Wave& wave_;
  Worker& worker_;
  LaneMask active_;
  Binding binding_;
  u32 texel_bytes_;
  Layout rows_;
  Place place_;
  Access event_;
};

WAVEGRIND_INLINE void execute(const Located& site, Wave& wave, Worker& worker) {
  const Instruction& instruction = site.instruction;
  const LaneMask active = wave.wide(instruction.mask.offset) & wave.all_lanes;
  if (instruction.counts_as_load) {
    memory::note_issue(wave.vector_memory, active != 0 && instruction.action != Action::store, site.index);
  }
  if (active != 0) Execution(site, wave, worker, active).run();
}

}  // namespace

CustomOperation make_operation(const Instruction& instruction, u32 index, u32 wave_size, Simd simd) {
  return [run = Multiversioned<execute>::at(simd), site = Located{instruction, index, wave_size}](
             Wave& wave, Worker& worker) { run(site, wave, worker); };
}

}  // namespace wavegrind::engine::image
