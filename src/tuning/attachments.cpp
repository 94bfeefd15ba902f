#include "tuning/attachments.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "advice/source/tokens.h"
#include "support/error.h"
#include "support/files.h"

namespace wavegrind::tuning {
namespace {

namespace fs = std::filesystem;
using advice::Token;

constexpr u64 max_file_bytes = u64{16} << 30;

fs::path whole_path(const fs::path& path) { return fs::absolute(path).lexically_normal(); }

bool is_file(const fs::path& path) {
  std::error_code unknown;
  return fs::is_regular_file(path, unknown);
}

fs::file_time_type last_written(const fs::path& path) {
  std::error_code unknown;
  return fs::last_write_time(path, unknown);
}

bool holds(const std::string& path, const profile::Attachment& file) {
  return is_file(path) && digest(read_file(path, max_file_bytes)) == file.digest;
}

profile::Attachment& attach(Sources& sources, const std::string& path, const std::string& name) {
  sources.paths.push_back(path);
  sources.written.push_back(last_written(path));
  std::string bytes = read_file(path, max_file_bytes);
  return sources.files.emplace_back(profile::Attachment{name, digest(bytes), std::move(bytes)});
}

void refuse_pipe(const std::string& path) {
  if (std::error_code unknown; fs::is_other(path, unknown))
    throw InputError(fmt::format("a sweep reads {} many times, so it must be a file and not a pipe", path));
}

/// What follows `#include`: `"a.h"`, `<a.h>`, or the name of a macro.
std::string_view included_by(std::span<const Token> rest) {
  if (rest[0].text != "<") return rest[0].text;
  const auto close =
      std::ranges::find_if(rest, [](const Token& token) { return token.text == ">" || !token.in_directive; });
  return close->text == ">" ? advice::text_between(rest[0], *close) : "";
}

class IncludeScanner {
 public:
  explicit IncludeScanner(const Sweep& sweep) {
    for (const std::string& word : toolchain::user_arguments(sweep.request.build)) {
      if (word.starts_with("-I")) folders.push_back(whole_path(fs::path(word.substr(2)) / "."));
      if (const size_t equals = word.find('='); word.starts_with("-D") && equals != std::string::npos)
        macros_.push_back({word.substr(2, equals - 2), word.substr(equals + 1)});
    }
    for (const Parameter& parameter : sweep.parameters) {
      for (const std::string& value : parameter.values) macros_.push_back({parameter.name, value});
    }
  }

  void add(const fs::path& path) {
    if (std::ranges::count(paths, path) != 0) return;
    paths.push_back(path);
    const std::string text = toolchain::read_source(path).text;
    const std::vector<Token> tokens = advice::tokenize(text);
    for (size_t i = 1; i + 3 < tokens.size(); ++i) {
      if (tokens[i].text != "#") continue;
      if (tokens[i + 1].text == "define" && tokens[i + 3].in_directive)
        macros_.push_back(
            {std::string(tokens[i + 2].text), std::string(included_by(std::span(tokens).subspan(i + 3)))});
      if (tokens[i + 1].text != "include") continue;
      const std::string_view name = included_by(std::span(tokens).subspan(i + 2));
      follow(name, path);
      // Following a header adds to the macros.
      std::vector<api::Setting> meanings;
      std::ranges::copy_if(macros_, std::back_inserter(meanings),
                           [&](const api::Setting& each) { return each.name == name; });
      for (const api::Setting& meaning : meanings) follow(meaning.value, path);
    }
  }

  std::vector<fs::path> paths;
  std::vector<fs::path> folders;

 private:
  void follow(std::string_view name, const fs::path& includer) {
    if (name.size() < 3 || (name[0] != '"' && name[0] != '<')) return;
    std::vector<fs::path> places{includer.parent_path(), paths.front().parent_path()};
    places.insert(places.end(), folders.begin(), folders.end());
    for (const fs::path& folder : places) {
      if (const fs::path path = whole_path(folder / name.substr(1, name.size() - 2)); is_file(path))
        add(path);
    }
  }

  std::vector<api::Setting> macros_;
};

bool is_within(const fs::path& path, const fs::path& folder) {
  return *path.lexically_relative(folder).begin() != "..";
}

std::optional<std::string> data_name(const std::string& value) {
  const size_t at = value.find('@');
  return at == std::string::npos ? std::nullopt : std::optional(value.substr(at));
}

}  // namespace

Sources gather_sources(const Sweep& sweep) {
  const std::string& file = sweep.request.file;
  refuse_pipe(file);
  IncludeScanner scanner(sweep);
  if (api::language_of(file) == api::Language::binary) {
    scanner.paths = {whole_path(file)};
  } else {
    scanner.add(whole_path(file));
  }
  // Names that do not tell where the sources lie let shards run in different folders.
  fs::path root = scanner.paths.front().parent_path();
  std::erase_if(scanner.folders, [&](const fs::path& folder) {
    return std::ranges::none_of(scanner.paths, [&](const fs::path& path) { return is_within(path, folder); });
  });
  for (const std::vector<fs::path>* list : {&scanner.paths, &scanner.folders}) {
    for (const fs::path& path : *list) {
      while (!is_within(path, root)) root = root.parent_path();
    }
  }
  Sources sources;
  for (const fs::path& folder : scanner.folders)
    sources.include_folders.push_back(folder.lexically_relative(root));
  for (const fs::path& path : scanner.paths) attach(sources, path, path.lexically_relative(root));
  return sources;
}

void gather_data(Sources& sources, const Sweep& sweep, const Space& space) {
  std::set<std::string> names;
  for (const Point& point : space.points) {
    try {
      for (const api::Setting& argument : request_at(sweep, point).launch.arguments) {
        if (const std::optional<std::string> name = data_name(argument.value)) names.insert(*name);
      }
    } catch (const InputError&) {
      continue;  // The variant is listed with this error, as is one whose file is missing.
    }
  }
  u64 attached = 0;
  for (const std::string& name : names) {
    const std::string path = name.substr(1);
    refuse_pipe(path);
    if (!is_file(path)) continue;
    std::optional<std::string>& bytes = attach(sources, path, name).bytes;
    if (attached + bytes->size() <= max_attached_data) {
      attached += bytes->size();
    } else {
      bytes.reset();
    }
  }
}

std::optional<std::string> changed_file(const Sources& sources) {
  for (size_t i = 0; i < sources.paths.size(); ++i) {
    const std::string& path = sources.paths[i];
    if (last_written(path) != sources.written[i] && !holds(path, sources.files[i])) return path;
  }
  return std::nullopt;
}

Unpacked::Unpacked(const profile::Ranking& ranking) {
  for (const profile::Attachment& file : ranking.files) {
    const bool is_data = &file != &ranking.files.front() && file.name.starts_with('@');
    if (is_data && !file.bytes) {
      const std::string path = file.name.substr(1);
      if (!holds(path, file)) {
        throw InputError(
            fmt::format("{} was too large to travel in the ranking: put the same file at that path", path));
      }
      data_paths_.push_back({file.name, path});
    } else if (is_data) {
      data_paths_.push_back(
          {file.name, folder_.write(fmt::format("data-{}", data_paths_.size()), *file.bytes)});
    } else {
      const fs::path path = place(file.name);
      std::error_code seen_by_the_write;
      fs::create_directories(path.parent_path(), seen_by_the_write);
      write_file(path, file.bytes.value_or(""));
    }
  }
  kernel_path_ = place(ranking.files.front().name);
  for (const std::string& folder : ranking.include_folders) include_folders_.push_back(place(folder));
}

std::string Unpacked::place(const std::string& name) const {
  const fs::path root = folder_.path("sources"), path = (root / name).lexically_normal();
  if (name.contains('\0') || !is_within(path, root))
    throw InputError(fmt::format("the ranking is damaged: the file '{}' lies outside it", name));
  return path;
}

std::string Unpacked::argument(const std::string& value) const {
  const std::optional<std::string> name = data_name(value);
  if (!name) return value;
  const auto found = std::ranges::find(data_paths_, *name, &api::Setting::name);
  if (found == data_paths_.end())
    throw InputError(fmt::format("the ranking lacks the file {}", name->substr(1)));
  return value.substr(0, value.find('@') + 1) + found->value;
}

}  // namespace wavegrind::tuning
