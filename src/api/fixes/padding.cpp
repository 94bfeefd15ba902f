#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "api/arguments/scalar.h"
#include "api/fixes/candidate.h"

namespace wavegrind::api {
namespace {

using advice::Array;
using advice::Token;

class Padder {
 public:
  Padder(const Original& original, const Array& array)
      : original_(original),
        tokens_(original.outline.tokens()),
        array_(array),
        sizes_(original.outline.subscripts(array.token)) {}

  /// Fails if the layout is known to other code: through a cast, a pointer, `sizeof` or a macro that others
  /// use.
  bool find_uses() {
    bool in_outer_macro = false, has_namesake = false;
    for (u32 i = 1; i + 1 < tokens_.size(); ++i) {
      if (tokens_[i].text != array_.name || i == array_.token || is_member(i)) continue;
      if (original_.outline.array_named_by(i) != &array_) {
        (tokens_[i].in_directive ? in_outer_macro : has_namesake) = true;
        if (!tokens_[i].in_directive) continue;
      }
      const std::vector<u32> subscripts = original_.outline.subscripts(i);
      if (subscripts.size() < sizes_.size()) return false;
      const bool is_atomic =
          tokens_[i - 1].text == "&" && tokens_[i - 2].text == "(" && tokens_[i - 3].text.starts_with("atom");
      takes_addresses_ |= is_address_of(i - 1) && !is_atomic;
      uses_.push_back(subscripts.front());
    }
    return !sizes_.empty() && !(in_outer_macro && has_namesake);
  }

  bool has_rows() const { return sizes_.size() > 1; }

  std::optional<u32> element_bytes() const {
    for (u32 i = array_.statement; i < array_.token; ++i) {
      if (tokens_[i].text == "unsigned") continue;
      if (const auto type = parse_type(tokens_[i].text)) return type->bytes();
    }
    return {};
  }

  /// `tile[N][N]` to `tile[N][N + 1]`.
  Candidate longer_rows(u32 elements) const {
    const u32 open = sizes_.back(), close = tokens_[open].partner;
    const std::optional<u64> count = close == open + 2 ? read_count(tokens_[open + 1].text) : std::nullopt;
    std::vector<profile::Edit> edits;
    if (count) {
      edits = {original_.replace(open + 1, std::to_string(*count + elements))};
    } else if (std::any_of(&tokens_[open], &tokens_[close], [](const Token& token) {
                 return token.is_any_of({"<", ">", "?", "&", "|", "^"});
               })) {
      edits = {original_.after(open, "("), original_.before(close, fmt::format(") + {}", elements))};
    } else {
      edits = {original_.after(close - 1, fmt::format(" + {}", elements))};
    }
    return {edits, fmt::format("Declare {}", declaration(edits)), takes_addresses_};
  }

  /// `tile[y * N + x]` to `tile[y * (N + 1) + x]`, where the size and every index have the factor N.
  std::optional<Candidate> longer_pitch(u32 elements) const {
    for (u32 pitch = tokens_[sizes_.front()].partner - 1; pitch > sizes_.front(); --pitch) {
      const std::string_view name = tokens_[pitch].text;
      if (!is_factor(pitch) || name.starts_with(')') || name.starts_with('(')) continue;
      const std::optional<u64> count = read_count(name);
      const std::string longer =
          count ? std::to_string(*count + elements) : fmt::format("({} + {})", name, elements);
      std::vector<profile::Edit> edits{original_.replace(pitch, longer)};
      const std::string declared = declaration(edits);
      for (const u32 open : uses_) {
        std::vector<u32> factors;
        for (u32 i = open + 1; i < tokens_[open].partner; ++i) {
          if (tokens_[i].text == name && is_factor(i)) factors.push_back(i);
        }
        if (factors.size() == 1) edits.push_back(original_.replace(factors.front(), longer));
      }
      if (edits.size() == uses_.size() + 1)
        return Candidate{sorted(edits), fmt::format("Declare {}, and index it with that pitch", declared),
                         true};
    }
    return {};
  }

  /// `data[i]` to `data[i + i / row]`, which is right for any index.
  std::optional<Candidate> skipping_index(u32 row, u32 elements) const {
    if (takes_addresses_ || !std::ranges::all_of(uses_, [&](u32 open) { return is_pure(open); })) return {};
    const std::string macro = fmt::format("{}_padded", array_.name);
    std::string skipped = std::has_single_bit(row) ? fmt::format("((i) >> {})", std::countr_zero(row))
                                                   : fmt::format("(i) / {}", row);
    if (elements != 1) skipped += fmt::format(" * {}", elements);
    const std::string& text = original_.text;
    const std::string_view line_end = text.contains("\r\n") ? "\r\n" : "\n";
    std::vector<profile::Edit> edits{
        {original_.offset(array_.statement) + 1 - tokens_[array_.statement].column, 0,
         fmt::format("#define {}(i) ((i) + {}){}", macro, skipped, line_end)}};
    std::vector<u32> subscripts = uses_;
    subscripts.push_back(sizes_.front());
    for (const u32 open : subscripts)
      edits.insert(edits.end(),
                   {original_.after(open, macro + "("), original_.before(tokens_[open].partner, ")")});
    return Candidate{sorted(edits),
                     fmt::format("Index `{}` with `(i) + {}`, and lengthen it to match on line {}",
                                 array_.name, skipped, tokens_[array_.token].line)};
  }

 private:
  static std::vector<profile::Edit> sorted(std::vector<profile::Edit> edits) {
    std::ranges::stable_sort(edits, {}, &profile::Edit::offset);
    return edits;
  }

  bool is_member(u32 i) const {
    return tokens_[i - 1].text == "." || (tokens_[i - 1].text == ">" && tokens_[i - 2].text == "-");
  }
  bool is_factor(u32 i) const { return tokens_[i - 1].text == "*" || tokens_[i + 1].text == "*"; }
  bool is_address_of(u32 i) const {
    return tokens_[i].text == "&" &&
           (tokens_[i - 1].is_any_of({"(", ")", ",", "=", "*", "return", "?", ":"}));
  }

  /// Whether an index may be worked out twice.
  bool is_pure(u32 open) const {
    const std::string_view index = advice::text_between(tokens_[open], tokens_[tokens_[open].partner]);
    return std::ranges::none_of(std::array{"++", "--", "=", "atom"},
                                [&](const char* sign) { return index.contains(sign); });
  }

  /// Such as "`tile[32][33]` on line 3".
  std::string declaration(std::vector<profile::Edit> edits) const {
    const Token& name = tokens_[array_.token];
    for (profile::Edit& edit : edits) edit.offset -= original_.offset(array_.token);
    return fmt::format(
        "`{}` on line {}",
        profile::edited(advice::text_between(name, tokens_[tokens_[sizes_.back()].partner]), edits),
        name.line);
  }

  const Original& original_;
  const std::vector<Token>& tokens_;
  const Array& array_;
  std::vector<u32> sizes_;
  std::vector<u32> uses_;  ///< The `[` of each.
  bool takes_addresses_ = false;
};

}  // namespace

std::vector<Candidate> padding_candidates(const Original& original, const Array& array, u32 access_bytes,
                                          u64 stride) {
  constexpr u32 all_banks = 128;
  Padder padder(original, array);
  if (!padder.find_uses()) return {};
  const u32 element = padder.element_bytes().value_or(access_bytes);
  const u32 least = divide_up(4, element);
  if (padder.has_rows())
    return {padder.longer_rows(least), padder.longer_rows(2 * least), padder.longer_rows(4 * least)};
  std::vector<Candidate> candidates;
  const u32 row =
      std::max<u64>((stride % all_banks == 0 ? std::max<u64>(stride, all_banks) : all_banks) / element, 1);
  for (const std::optional<Candidate>& candidate :
       {padder.longer_pitch(least), padder.skipping_index(row, least)}) {
    if (candidate) candidates.push_back(*candidate);
  }
  return candidates;
}

}  // namespace wavegrind::api
