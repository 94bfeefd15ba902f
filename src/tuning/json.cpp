#include "tuning/json.h"

#include <fmt/core.h>
#include <llvm/Support/Base64.h>
#include <llvm/Support/JSON.h>

#include <algorithm>
#include <charconv>
#include <nlohmann/json.hpp>

#include "profile/json.h"
#include "support/error.h"
#include "support/files.h"

namespace wavegrind::tuning {
namespace {

using Json = nlohmann::ordered_json;
using profile::Ranking;
using profile::Variant;

constexpr std::string_view format = "wavegrind-ranking";
constexpr u32 version = 1;
constexpr u64 largest_file = u64{1} << 30;
constexpr int deepest_nesting = 64;
constexpr std::array<std::string_view, 4> agreement_names{"not_compared", "same", "within_tolerance",
                                                          "different"};
constexpr std::array<std::string_view, 4> stage_names{"build", "launch", "fault", "device"};

struct Damage {
  std::string problem;
};

void require(bool holds, const char* problem) {
  if (!holds) throw Damage{problem};
}

std::string line_of(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

/// With these two, `fields` states each key once for reading and writing.
struct Writer {
  void field(const char* key, const auto& value) { json[key] = value; }
  void name(const char* key, auto value, const auto& names) { json[key] = names[static_cast<size_t>(value)]; }
  Json& json;
};

struct Reader {
  void field(const char* key, auto& value) const { json.at(key).get_to(value); }
  template <class Enum>
  void name(const char* key, Enum& value, const auto& names) const {
    const auto found = std::ranges::find(names, json.at(key).get<std::string>());
    require(found != names.end(), "it holds an unknown name");
    value = static_cast<Enum>(found - names.begin());
  }
  const Json& json;
};

template <class T, class Value>
concept Is = std::is_same_v<std::remove_const_t<T>, Value>;

void fields(auto io, Is<profile::OutputVerdict> auto& verdict) {
  io.name("outputs", verdict.agreement, agreement_names);
  io.field("outputs_detail", verdict.detail);
}

void fields(auto io, Is<profile::Estimate> auto& estimate) {
  io.field("microseconds", estimate.microseconds);
  io.field("low", estimate.low);
  io.field("high", estimate.high);
  io.name("limiter", estimate.limiter, profile::limit_names);
  io.field("sampled", estimate.sampled);
  io.field("instructions", estimate.instructions);
  io.field("cache_lines", estimate.cache_lines);
  io.field("vgprs", estimate.vgprs);
  io.field("lds_bytes", estimate.lds_bytes);
  io.field("occupancy", estimate.occupancy);
}

void fields(auto io, Is<profile::Trial> auto& trial) {
  io.field("order", trial.order);
  io.field("microseconds", trial.microseconds);
  io.field("lower_quartile", trial.lower_quartile);
  io.field("upper_quartile", trial.upper_quartile);
  fields(io, trial.outputs);
}

void fields(auto io, Is<profile::Failure> auto& failure) {
  io.name("stage", failure.stage, stage_names);
  io.field("message", failure.message);
}

void fields(auto io, Is<profile::VariantLaunch> auto& launch) {
  io.field("kernel", launch.kernel);
  io.field("defines", launch.defines);
  io.field("build_options", launch.build_options);
  io.field("global", launch.grid.global);
  io.field("local", launch.grid.local);
  io.field("offset", launch.grid.offset);
  io.field("dimensions", launch.grid.dimensions);
  io.field("arguments", launch.arguments);
  io.field("written", launch.written);
}

void fields(auto io, Is<profile::RealDevice> auto& device) {
  io.field("device", device.name);
  io.field("platform", device.platform);
  io.field("driver", device.driver);
  io.field("cold_caches", device.cold_caches);
}

void fields(auto io, Is<Ranking> auto& ranking) {
  io.field("device", ranking.device);
  io.field("device_title", ranking.device_title);
  io.field("default_device", ranking.default_device);
  io.field("compiler", ranking.compiler);
  io.field("parameters", ranking.parameters);
  io.field("definition", ranking.definition);
  io.field("guessed", ranking.guessed);
  io.field("tolerance", ranking.tolerance);
  io.field("shard", ranking.shard.number);
  io.field("shards", ranking.shard.count);
  io.field("total", ranking.total);
  io.field("excluded", ranking.excluded);
  io.field("unsuitable", ranking.unsuitable);
  io.field("blank_outputs", ranking.blank_outputs);
  io.field("include_folders", ranking.include_folders);
}

template <class T>
void write_part(Json& json, const char* key, const std::optional<T>& part) {
  if (part) fields(Writer{json[key]}, *part);
}

template <class T>
void read_part(const Json& json, const char* key, std::optional<T>& part) {
  if (json.contains(key)) fields(Reader{json[key]}, part.emplace());
}

/// A number, if that loses nothing of the text.
Json value_json(const std::string& text) {
  Json number = text.find_first_not_of("0123456789.-") == std::string::npos
                    ? Json::parse(text, nullptr, false)
                    : Json();
  return number.is_number() && number.dump() == text ? number : Json(text);
}

void write_result(Json& json, const Variant& variant) {
  json["options"] = variant.options;
  fields(Writer{json}, variant.outputs);
  write_part(json, "failure", variant.failure);
  write_part(json, "estimate", variant.estimate);
  write_part(json, "measured", variant.trial);
  if (variant.estimate) fields(Writer{json["launch"]}, variant.launch);
}

Variant read_result(const Json& json) {
  Variant variant;
  json.at("options").get_to(variant.options);
  fields(Reader{json}, variant.outputs);
  read_part(json, "failure", variant.failure);
  read_part(json, "estimate", variant.estimate);
  read_part(json, "measured", variant.trial);
  require(variant.estimate || (variant.failure && variant.failure->stage != profile::Failure::Stage::device),
          "a variant has no estimate");
  if (!variant.estimate) return variant;
  fields(Reader{json.at("launch")}, variant.launch);
  const Grid& grid = variant.launch.grid;
  require(variant.estimate->microseconds > 0, "an estimate is not positive");
  require(
      grid.dimensions - 1 < 3 && std::ranges::count(grid.local, 0) + std::ranges::count(grid.global, 0) == 0,
      "a launch has bad sizes");
  return variant;
}

Json variant_json(const Ranking& ranking, const Variant& variant) {
  const auto or_null = [](const auto& value) { return value ? Json(*value) : Json(); };
  Json json{{"parameters", Json::object()},
            {"microseconds", or_null(ranking.microseconds(variant))},
            {"correct", variant.estimate ? or_null(variant.is_correct()) : Json()},
            {"rank", variant.rank != 0 ? Json(variant.rank) : Json()},
            {"index", variant.index}};
  for (size_t i = 0; i < variant.values.size(); ++i)
    json["parameters"][ranking.parameters[i]] = value_json(variant.values[i]);
  write_result(json, variant);
  return json;
}

Variant read_variant(const Ranking& ranking, const Json& json) {
  Variant variant = read_result(json);
  json.at("index").get_to(variant.index);
  for (const std::string& name : ranking.parameters) {
    const Json& value = json.at("parameters").at(name);
    variant.values.push_back(value.is_string() ? value.get<std::string>() : line_of(value));
  }
  return variant;
}

Json file_json(const profile::Attachment& file) {
  Json json{{"name", file.name}, {"digest", fmt::format("{:016x}", file.digest)}};
  if (!file.bytes) return json;
  const bool is_text = llvm::json::isUTF8(*file.bytes) && !file.bytes->contains('\0');
  json[is_text ? "text" : "base64"] = is_text ? *file.bytes : llvm::encodeBase64(*file.bytes);
  return json;
}

profile::Attachment read_attachment(const Json& json) {
  profile::Attachment file{json.at("name").get<std::string>()};
  const auto hex = json.at("digest").get<std::string>();
  std::from_chars(hex.data(), hex.data() + hex.size(), file.digest, 16);
  if (json.contains("text")) file.bytes = json["text"].get<std::string>();
  if (json.contains("base64")) {
    std::vector<char> bytes;
    llvm::consumeError(llvm::decodeBase64(json["base64"].get<std::string>(), bytes));
    file.bytes.emplace(bytes.begin(), bytes.end());
  }
  require(file.bytes ? digest(*file.bytes) == file.digest : file.name.starts_with('@'),
          "a file in it has changed");
  return file;
}

Ranking read_fields(const Json& json, const std::string& path) {
  Ranking ranking;
  fields(Reader{json}, ranking);
  const auto [number, count] = ranking.shard;
  require(number >= 1 && number <= count && count <= 1 << 16, "its shard does not exist");
  if (json.contains("compared")) json["compared"].get_to(ranking.compared.emplace());
  read_part(json, "measured_on", ranking.measured_on);
  if (json.contains("first")) ranking.first = read_variant(ranking, json["first"]);
  for (const Json& each : json.at("variants")) ranking.variants.push_back(read_variant(ranking, each));
  const bool needs_first =
      std::ranges::any_of(ranking.variants, [](const Variant& each) { return each.estimate.has_value(); });
  require(ranking.first ? ranking.first->estimate.has_value() : !needs_first, "it lacks the first variant");
  require(
      ranking.measured_on ||
          std::ranges::none_of(ranking.variants, [](const Variant& each) { return each.trial.has_value(); }),
      "it has times of no device");
  for (const Json& each : json.at("files")) ranking.files.push_back(read_attachment(each));
  require(!ranking.files.empty(), "it lacks the kernel's file");
  for (const Json& each : json.at("exhibits")) {
    profile::Profile saved = profile::from_json(line_of(each.at("profile")), path);
    require(saved.launches.size() == 1 && saved.launches[0].time, "a profile in it has no time");
    ranking.exhibits.push_back({each.at("index").get<u32>(), std::move(saved.launches[0])});
  }
  settle_ranks(ranking);
  return ranking;
}

}  // namespace

std::string to_json(const Ranking& ranking) {
  Json json{{"format", format}, {"version", version}};
  fields(Writer{json}, ranking);
  if (ranking.compared) json["compared"] = *ranking.compared;
  write_part(json, "measured_on", ranking.measured_on);
  if (ranking.first) json["first"] = variant_json(ranking, *ranking.first);
  // A line for each key, and for each entry of the long lists, suits line tools.
  std::string text = "{";
  for (const auto& [key, value] : json.items()) text += fmt::format("\n \"{}\": {},", key, line_of(value));
  const auto add_list = [&](std::string_view key, const auto& list, const auto& entry_json) {
    text += fmt::format("\n \"{}\": [", key);
    for (const auto& entry : list)
      text += (&entry == list.data() ? "\n  " : ",\n  ") + line_of(entry_json(entry));
    text += "\n ],";
  };
  add_list("variants", ranking.variants, [&](const Variant& each) { return variant_json(ranking, each); });
  add_list("exhibits", ranking.exhibits, [](const profile::Exhibit& each) {
    return Json{{"index", each.index},
                {"profile", Json::parse(profile::to_json(profile::Profile{{each.launch}}))}};
  });
  add_list("files", ranking.files, file_json);
  text.pop_back();
  return text + "\n}\n";
}

Ranking read_ranking(const std::string& path) {
  const std::string text = clean_text(read_file(path, largest_file), path);
  const auto damaged = [&](std::string_view problem) {
    return InputError(fmt::format("{} is damaged: {}", path, problem));
  };
  try {
    const Json json = Json::parse(text, [](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
      require(depth <= deepest_nesting, "it is nested too deep");
      return true;
    });
    if (!json.is_object() || json.value("format", Json()) != format)
      throw InputError(fmt::format("{} is not a ranking: `wavegrind tune --json FILE` saves one", path));
    if (json.at("version").get<u32>() > version)
      throw InputError(fmt::format("{} is of a newer format: use a newer wavegrind", path));
    return read_fields(json, path);
  } catch (const Json::parse_error& error) {
    throw damaged(error.byte > text.size() ? "it is cut short" : "it is not JSON");
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();
    throw damaged(message.substr(message.find(' ') + 1));
  } catch (const Damage& damage) {
    throw damaged(damage.problem);
  }
}

std::string to_record(const Variant& variant) {
  Json json;
  write_result(json, variant);
  return line_of(json);
}

Variant from_record(const std::string& record) { return read_result(Json::parse(record)); }

}  // namespace wavegrind::tuning
