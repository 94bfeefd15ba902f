#include <gmock/gmock.h>

#include <cmath>

#include "support/error.h"
#include "support/files.h"
#include "toolchain/process.h"
#include "tuning/journal.h"
#include "tuning/picker.h"
#include "tuning/shapes.h"
#include "tuning/space.h"

namespace wavegrind::tuning {
namespace {

using profile::Variant;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

Sweep sweep_of(std::initializer_list<const char*> parameters, std::vector<std::string> constraints = {}) {
  Sweep sweep{.constraints = std::move(constraints)};
  for (const char* text : parameters) add_parameter(sweep, text);
  return sweep;
}

std::vector<std::string> values_of(const char* text) { return sweep_of({text}).parameters[0].values; }

TEST(Sweep, ReadsListsAndRanges) {
  EXPECT_THAT(values_of("A=-1..1, 0..16:8, 3..1K:x16"),
              ElementsAre("-1", "0", "1", "8", "16", "3", "48", "768"));
  EXPECT_THAT(values_of("A=min(a,b),0.5f,../x.h"), ElementsAre("min(a,b)", "0.5f", "../x.h"));
  EXPECT_THAT(values_of("local=16X16,1K,32..64:32"), ElementsAre("16x16", "1024", "32", "64"));
}

TEST(Sweep, NamesWhatIsWrong) {
  const std::pair<const char*, const char*> cases[] = {
      {"A", "NAME=VALUE"},          {"A=1,,2", "empty value"},        {"A=4..1", "rising range"},
      {"A=1..4:0", "rising range"}, {"A=0..4:x2", "rising range"},    {"A=1..2.5", "rising range"},
      {"A B=1", "takes a macro"},   {"A=1..1G", "more than 250,000"}, {"local=0", "each from 1"}};
  for (const auto& [text, message] : cases)
    EXPECT_THAT([&] { values_of(text); }, ThrowsMessage<InputError>(HasSubstr(message))) << text;
  EXPECT_THAT([] { sweep_of({"local=1", "block=2"}); }, ThrowsMessage<InputError>(HasSubstr("twice")));
  for (const char* shard : {"0/4", "5/4", "1", "1/2/3", "a/b"}) EXPECT_THROW(parse_shard(shard), InputError);
}

TEST(Space, KeepsWhatMeetsEveryConstraint) {
  const Space space = enumerate(sweep_of({"T=float,double", "N=1..3", "local=8x4,16x4"},
                                         {"N * local <= 96", "T == float || local.x == 16"}));
  EXPECT_THAT(space.points,
              ElementsAre(Point{"float", "1", "8x4"}, Point{"float", "1", "16x4"}, Point{"float", "2", "8x4"},
                          Point{"float", "3", "8x4"}, Point{"double", "1", "16x4"}));
  EXPECT_EQ(space.excluded, 12 - 5);
}

TEST(Space, RefusesWhatCannotBeSwept) {
  const auto refusal = [](const char* text) { return ThrowsMessage<InputError>(HasSubstr(text)); };
  EXPECT_THAT([] { enumerate(sweep_of({"A=1..200", "B=1..101"})); }, refusal("more than 20,000 variants"));
  EXPECT_THAT([] { enumerate(sweep_of({"A=1..1K", "B=1..1K"}, {"A == B"})); },
              refusal("250,000 combinations"));
  EXPECT_THAT([] { enumerate(sweep_of({"A=1,2"}, {"A > 2"})); }, refusal("no variant meets"));
  EXPECT_THAT([] { enumerate(sweep_of({"A=1,2"}, {"B > 2"})); }, refusal("names 'B'"));
  EXPECT_THAT([] { enumerate(sweep_of({"A=1,0"}, {"4 / A"})); }, refusal("divides by zero for A=0"));
}

TEST(Space, WorksOutWhatDependsOnTheParameters) {
  Sweep sweep = sweep_of({"W=4", "T=short", "local=32x2"});
  sweep.sizes.global = "1K/W, N";
  sweep.request.kernel = "scan<{T}, {W*2}>";
  sweep.request.build.defines = {"N=6", "SIDE={local.x + 1}", "ZERO={0}", "PAIR={W, 2}"};
  sweep.request.launch.arguments = {
      {"a", "T:N*W:random"}, {"b", "local:local*4"}, {"c", "@W{W}.npy"}, {"d", "W,1e-3"}, {"e", "{W>2?7:8}"}};
  const api::Request request = request_at(sweep, enumerate(sweep).points.at(0));
  EXPECT_EQ(request.kernel, "scan<short, 8>");
  EXPECT_THAT(request.build.defines, ElementsAre("N=6", "SIDE=33", "ZERO={0}", "PAIR={W, 2}"));
  EXPECT_THAT(api::to_words(request.launch),
              ElementsAre("--global", "256,6", "--local", "32,2", "--arg", "a=short:24:random", "--arg",
                          "b=local:256", "--arg", "c=@W4.npy", "--arg", "d=4,1e-3", "--arg", "e=7"));
}

TEST(Shapes, AreTheUsualOnesOrElseDivisors) {
  EXPECT_THAT(automatic_shapes(1, {}),
              ElementsAre("32", "64", "96", "128", "192", "256", "384", "512", "768", "1024"));
  // 2^k work-items lie in k + 1 ways, for k from 5 to 10.
  EXPECT_EQ(automatic_shapes(2, {}).size(), 6 + 7 + 8 + 9 + 10 + 11);
  EXPECT_THAT(automatic_shapes(1, Dim3{250, 1, 1}), ElementsAre("50", "125", "250"));
}

Variant estimated(std::vector<std::string> values, double microseconds) {
  return {.values = std::move(values), .estimate = profile::Estimate{microseconds}};
}

TEST(Ranks, TieWithTheLeaderAndLeaveOutTheWrong) {
  profile::Ranking ranking;
  for (const double time : {118, 100, 50, 109, 127, 131}) ranking.variants.push_back(estimated({}, time));
  ranking.variants[2].outputs.agreement = profile::Agreement::different;
  settle_ranks(ranking);
  std::vector<std::pair<double, u32>> ranks;
  ranks.reserve(ranking.variants.size());
  for (const Variant& each : ranking.variants) ranks.emplace_back(each.estimate->microseconds, each.rank);
  using Rank = std::pair<double, u32>;
  EXPECT_THAT(ranks,
              ElementsAre(Rank(100, 1), Rank(109, 1), Rank(118, 3), Rank(127, 3), Rank(131, 5), Rank(50, 0)));
}

/// A grid of 12 by 12 values that the model cannot tell apart, and a variant that it finds far slower.
std::vector<Variant> tied_grid() {
  std::vector<Variant> variants;
  variants.reserve(145);
  for (int i = 0; i < 144; ++i)
    variants.push_back(estimated({std::to_string(i / 12 + 1), std::to_string(i % 12 + 1)}, 100));
  variants.push_back(estimated({"13", "13"}, 300));
  return variants;
}

TEST(Picker, SpreadsOverTies) {
  const std::vector<Variant> variants = tied_grid();
  Picker picker(variants);
  std::set<std::pair<bool, bool>> quarters;
  for (int i = 0; i < 4; ++i) {
    const size_t position = picker.next().value();
    ASSERT_LT(position, 144);
    quarters.emplace(position / 12 < 6, position % 12 < 6);
    picker.record(position, 100);
  }
  EXPECT_EQ(quarters.size(), 4);
}

TEST(Picker, FollowsTheDevice) {
  // A bowl around (8, 3) on a device 40 times as slow. Five of the 144 are within 2% of its floor, so blind
  // draws need 145 / 6 = 24 on average.
  const auto real = [](int position) {
    return 4000 * (1 + 0.02 * std::hypot(position / 12 - 8, position % 12 - 3));
  };
  const std::vector<Variant> variants = tied_grid();
  Picker picker(variants);
  double best = 1e9;
  for (int i = 0; i < 12; ++i) {
    const size_t position = picker.next().value();
    best = std::min(best, real(position));
    picker.record(position, real(position));
  }
  EXPECT_LE(best, 4000 * 1.0201);
}

TEST(Picker, OffersEachVariantThatMayWinOnce) {
  std::vector<Variant> variants{estimated({"a"}, 3), estimated({"b"}, 1), estimated({"c"}, 2),
                                estimated({"d"}, 9)};
  variants[1].outputs.agreement = profile::Agreement::different;
  Picker picker(variants);
  std::vector<size_t> order;
  while (const std::optional<size_t> position = picker.next()) {
    order.push_back(*position);
    picker.record(*position, std::nullopt);
  }
  EXPECT_THAT(order, ElementsAre(2, 0, 3));
}

TEST(Journal, LosesOnlyTheRecordThatIsCut) {
  const toolchain::TemporaryFolder folder;
  const std::string path = folder.path("journal");
  std::vector<size_t> ends;
  for (const char* key : {"a", "b"}) {
    Journal(path).add(key, "{\"some\": 123}");
    ends.push_back(read_file(path, 1000).size());
  }
  const std::string whole = read_file(path, 1000);
  for (size_t cut = 0; cut <= whole.size(); ++cut) {
    write_file(path, whole.substr(0, cut));
    Journal(path).add("c", "later");
    const Journal journal(path);
    EXPECT_EQ(journal.find("a").has_value(), cut >= ends[0]) << cut;
    EXPECT_EQ(journal.find("b").has_value(), cut >= ends[1]) << cut;
    EXPECT_EQ(journal.find("c"), "later") << cut;
  }
}

}  // namespace
}  // namespace wavegrind::tuning
