#include "mutators.h"

#include <elf.h>

#include <algorithm>
#include <cctype>
#include <cstring>

#include "support/types.h"

namespace wavegrind::fuzz {
namespace {

struct Piece {
  size_t start = 0;
  size_t size = 0;
};

/// Mostly next to a power of two, where limits lie and integers overflow.
u64 edge_value(Random& random) {
  constexpr std::array widths{8, 16, 24, 31, 32, 63, 64};
  if (random() % 3 == 0) return random() % (random() % 2 == 0 ? 4 : 70);
  const u64 bits = random() % 2 == 0 ? widths[random() % widths.size()] : random() % 64;
  return (bits == 64 ? 0 : u64{1} << bits) + random() % 3 - 1;
}

std::string edge_number(Random& random) {
  constexpr std::array odd{
      "-1",  "-2147483648", "-9223372036854775808", "0.5", "1e-320", "1e-30", "1e19", "1e308",
      "nan", "inf",         "99999999999999999999"};
  return random() % 5 == 0 ? odd[random() % odd.size()] : std::to_string(edge_value(random));
}

/// The first run of letters that pass `belongs`, from a random place on.
Piece any_run(const std::string& text, Random& random, bool (*belongs)(u8)) {
  const auto inside = std::find_if(text.begin() + random() % (text.size() + 1), text.end(), belongs);
  const auto first = std::find_if_not(std::reverse_iterator(inside), text.rend(), belongs).base();
  const auto last = std::find_if_not(inside, text.end(), belongs);
  return {static_cast<size_t>(first - text.begin()), static_cast<size_t>(last - first)};
}

Piece any_number(const std::string& text, Random& random) {
  return any_run(text, random, [](u8 letter) { return std::isdigit(letter) != 0; });
}

Piece any_word(const std::string& text, Random& random) {
  return any_run(text, random, [](u8 letter) { return std::isalnum(letter) != 0 || letter == '_'; });
}

Piece any_operand(const std::string& text, Random& random) {
  return any_run(text, random, [](u8 letter) { return letter > ' ' && letter != ',' && letter != ';'; });
}

Piece any_line(const std::string& text, Random& random) {
  const Piece line = any_run(text, random, [](u8 letter) { return letter != '\n'; });
  return {line.start, line.size + 1};
}

Piece any_group(const std::string& text, Random& random) {
  const size_t start = std::min(text.find_first_of("([{", random() % (text.size() + 1)), text.size());
  size_t end = start;
  for (int depth = 0; end < text.size() && (depth > 0 || end == start); ++end) {
    const char letter = text[end];
    depth += int{letter == '(' || letter == '[' || letter == '{'} -
             int{letter == ')' || letter == ']' || letter == '}'};
  }
  return {start, end - start};
}

void change_text(std::string& text, std::span<const std::string> vocabulary, Random& random) {
  const auto copy = [&](Piece piece) { return text.substr(piece.start, piece.size); };
  const auto replace = [&](Piece piece, const std::string& by) { text.replace(piece.start, piece.size, by); };
  const std::string& word = vocabulary[random() % vocabulary.size()];
  const Piece line = any_line(text, random);
  const Piece group = any_group(text, random);
  const Piece name = any_word(text, random);
  switch (random() % 14) {
    case 0: return replace(name, word);
    case 1: return replace({name.start + name.size}, ". :"[random() % 3] + word);
    case 2: return replace(name, copy(any_word(text, random)));
    case 3: return replace(any_operand(text, random), copy(any_operand(text, random)));
    case 4: return replace(any_operand(text, random), edge_number(random));
    case 5: return replace(line, "");
    case 6: return replace({line.start}, copy(any_line(text, random)));
    case 7: return replace(group, copy(any_group(text, random)));
    case 8: return replace({group.start}, copy(group) + ",");
    case 9: return group.size < 2 ? void() : replace({group.start + 1, group.size - 2}, "");
    default: return replace(any_number(text, random), edge_number(random));
  }
}

template <class T>
T read_at(const std::string& file, u64 offset) {
  T value{};
  if (offset < file.size()) file.copy(reinterpret_cast<char*>(&value), sizeof value, offset);
  return value;
}

/// Code counts many times, so that half of all changes go there.
std::vector<Elf64_Shdr> sections_of(const std::string& file) {
  const auto header = read_at<Elf64_Ehdr>(file, 0);
  const u32 count = std::min<u32>(header.e_shnum, 32);
  std::vector<Elf64_Shdr> sections{{.sh_offset = header.e_shoff, .sh_size = count * sizeof(Elf64_Shdr)}};
  for (u32 index = 0; index < count; ++index) {
    const auto section = read_at<Elf64_Shdr>(file, header.e_shoff + index * sizeof(Elf64_Shdr));
    sections.insert(sections.end(), (section.sh_flags & SHF_EXECINSTR) != 0 ? count : 1, section);
  }
  std::erase_if(sections, [&](const Elf64_Shdr& section) {
    return section.sh_size < 8 || section.sh_size > file.size() ||
           section.sh_offset > file.size() - section.sh_size;
  });
  return sections;
}

/// The top bits choose among AMD's encodings. Fields that are mostly zero are more often valid.
u64 any_instruction(Random& random) {
  constexpr std::array<u32, 6> families{0x7c, 0x7e, 0xbe, 0xbf, 0xd1, 0xd3};
  u64 bits = random() & ~u64{0xff000000};
  for (u64 round = random() % 4; round > 0; --round) bits &= random() | 0x00ff0000;
  const u32 top =
      random() % 3 == 0 ? families[random() % families.size()] : random() % 2 * 0xc0 | random() % 256;
  return bits | u64{top} << 24;
}

void change_code(std::span<char> code, Random& random) {
  const auto any_place = [&] { return &code[random() % (code.size() / 4 - 1) * 4]; };
  char* place = any_place();
  switch (random() % 8) {
    case 0:
    case 1: std::memmove(place, any_place(), 8); [[fallthrough]];
    case 2:
    case 3:
    case 4: place[random() % 8] ^= 1 << random() % 8; return;
    default:
      // A long stretch seldom runs, but all of it is decoded and translated.
      for (u32 count = random() % 4 == 0 ? 200 : 1; count > 0 && place + 8 <= code.data() + code.size();
           --count, place += 8) {
        const u64 bits = any_instruction(random);
        std::memcpy(place, &bits, sizeof bits);
      }
  }
}

void change_data(std::span<char> data, Random& random) {
  const size_t width = size_t{1} << (random() % 2 * (random() % 4));
  const u64 value = random() % 3 == 0 ? random() : edge_value(random);
  std::memcpy(&data[random() % (data.size() / width) * width], &value, width);
}

}  // namespace

void mutate_text(std::string& text, std::span<const std::string> vocabulary, Random& random) {
  do change_text(text, vocabulary, random);
  while (random() % 3 == 0);
}

void mutate_code_object(std::string& file, Random& random) {
  const std::vector<Elf64_Shdr> sections = sections_of(file);
  if (sections.empty()) return;
  const Elf64_Shdr& section = sections[random() % sections.size()];
  const auto change = (section.sh_flags & SHF_EXECINSTR) != 0 ? change_code : change_data;
  do change({&file[section.sh_offset], section.sh_size}, random);
  while (random() % 2 == 0);
}

}  // namespace wavegrind::fuzz
