// `vprintf` gets a format, and a pointer to the arguments, each at its natural alignment. Each call becomes a
// record of the launch's printf buffer: its size times four, the format, and 8 bytes for each number or the
// text of a string.
#include <cstring>

#include "engine/addresses.h"
#include "engine/lanes/atomic.h"
#include "engine/worker.h"
#include "isa/ptx/lower/lowering.h"
#include "support/bits.h"

namespace wavegrind::isa::ptx {
namespace {

using engine::Wave;
using engine::Worker;

constexpr size_t max_string_bytes = 1 << 16;
constexpr u32 header_bytes = 8;  // The bytes used, and the capacity.

u64 pointer_in(Wave& wave, engine::Value value, u32 lane) {
  return u64{wave.lane(value.word(1), lane)} << 32 | wave.lane(value, lane);
}

class Recorder {
 public:
  Recorder(Wave& wave, const Worker& worker, const ExchangeOperands& operands, u32 lane)
      : wave_(wave), worker_(worker), lane_(lane), next_(pointer_in(wave, operands.sources[1], lane)) {
    const std::string text = string_at(pointer_in(wave, operands.sources[0], lane));
    for (std::string_view rest = text; !rest.empty();) {
      const size_t end = rest[0] == '%' ? rest.find_first_of("%diouxXcspaAeEfFgG", 1) : 0;
      if (end == 0 || end == std::string_view::npos || rest[end] == '%') {
        format_ += rest.substr(0, end == std::string_view::npos ? end : end + 1);
      } else {
        convert(std::string(rest.substr(0, end + 1)));
      }
      rest.remove_prefix(std::min(end, rest.size() - 1) + 1);
    }
  }

  std::string record() const {
    std::string bytes = std::string(4, 0) + padded(format_) + items_;
    const u32 control = bytes.size() << 2;
    std::memcpy(bytes.data(), &control, sizeof control);
    return bytes;
  }

 private:
  static std::string padded(const std::string& text) { return text + std::string(8 - text.size() % 8, 0); }

  u8 byte_at(u64 address) const {
    const u32 space = address >> 32, offset = address;
    if (space == engine::local_aperture && offset < worker_.lds_bytes) return u8(wave_.lds[offset]);
    if (space == engine::private_aperture && offset < worker_.scratch_bytes)
      return u8(wave_.scratch[(offset & ~3U) * warp_size + 4 * lane_ + offset % 4]);
    const engine::Place place = worker_.memory->find(address);
    if (place.room() == 0)
      throw engine::Trap{"out-of-bounds", "printf's format asks for more than it was given", lane_};
    return u8(*place.host());
  }

  std::string string_at(u64 address) const {
    std::string text;
    while (text.size() < max_string_bytes && byte_at(address) != 0) text += char(byte_at(address++));
    return text;
  }

  u64 take(u32 bytes) {
    u64 bits = 0;
    next_ = round_up(next_, bytes);
    for (u32 i = 0; i < bytes; ++i) bits |= u64{byte_at(next_++)} << 8 * i;
    return bits;
  }

  void add(u64 bits) { items_.append(reinterpret_cast<const char*>(&bits), sizeof bits); }

  /// A vector becomes a conversion for each element.
  void convert(std::string conversion) {
    const auto has = [&](std::string_view part) { return conversion.contains(part); };
    const bool is_real = std::string_view("aAeEfFgG").contains(conversion.back());
    for (const char letter : conversion)
      if (letter == '*') add(take(4));
    u32 count = 1, bytes = is_real || conversion.find_first_of("lzjtsp") != std::string::npos ? 8 : 4;
    if (const size_t mark = conversion.find('v'); mark != std::string::npos) {
      count = std::clamp(std::strtol(&conversion[mark + 1], nullptr, 10), 1L, 16L);
      conversion.erase(mark, conversion.find_first_not_of("0123456789", mark + 1) - mark);
      bytes = has("hh") ? 1 : has("hl") ? 4 : has("h") ? 2 : has("l") ? 8 : 4;
    }
    const u32 whole = bytes * std::bit_ceil(count);
    const u64 start = next_ = round_up(next_, whole);
    for (u32 element = 0; element < count; ++element) {
      format_ += (element == 0 ? "" : ",") + conversion;
      const u64 bits = take(bytes);
      if (conversion.back() == 's') {
        items_ += padded(string_at(bits));
      } else {
        const f32 narrow = bytes == 2 ? f32(std::bit_cast<f16>(u16(bits))) : std::bit_cast<f32>(u32(bits));
        add(is_real && bytes < 8 ? std::bit_cast<u64>(f64{narrow}) : bits);
      }
    }
    next_ = start + whole;
  }

  Wave& wave_;
  const Worker& worker_;
  u32 lane_;
  u64 next_;
  std::string format_, items_;
};

void measure(Wave& wave, Worker& worker, const ExchangeOperands& operands) {
  for (const u32 lane : SetBits(*wave.words(operands.mask)))
    wave.words(operands.result)[lane] = Recorder(wave, worker, operands, lane).record().size();
}

void store(Wave& wave, Worker& worker, const ExchangeOperands& operands) {
  for (const u32 lane : SetBits(*wave.words(operands.mask))) {
    const std::string record = Recorder(wave, worker, operands, lane).record();
    const engine::Place place = worker.memory->find(pointer_in(wave, operands.sources[2], lane) +
                                                    header_bytes + wave.lane(operands.sources[3], lane));
    if (place.room() >= record.size()) std::memcpy(place.host(), record.data(), record.size());
  }
}

/// The count stops short of wrapping round.
u32 reserve(u32 used, u32 bytes) { return std::min(used + bytes, 1U << 30); }

}  // namespace

void print(Lowering& lowering, Ref format, Ref values) {
  const loader::Kernel& kernel = lowering.kernel();
  const Ref buffer{lowering.preset(Register::Origin::arguments, divide_up(kernel.argument_bytes, 4)).index,
                   kernel.hidden_arguments.at(0).offset / 4};
  const Ref bytes = lowering.exchange(measure, {format, values}, 1);
  const Ref offset = lowering.access(
      {.direction = engine::Direction::atomic, .atomic = engine::lanes::atomic<reserve>}, buffer, bytes);
  lowering.exchange(store, {format, values, buffer, offset}, 0);
  lowering.cost(Category::flat);
}

}  // namespace wavegrind::isa::ptx
