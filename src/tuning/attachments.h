// The files that travel in a ranking, so that another machine can run its variants.
#pragma once

#include <filesystem>

#include "toolchain/process.h"
#include "tuning/space.h"

namespace wavegrind::tuning {

/// Of data files together. Those beyond it travel as a name and a digest.
constexpr u64 max_attached_data = u64{64} << 20;

struct Sources {
  std::vector<profile::Attachment> files;
  std::vector<std::string> include_folders;              ///< Beside the files' names.
  std::vector<std::string> paths;                        ///< Of the files on this machine,
  std::vector<std::filesystem::file_time_type> written;  ///< and when each was last written.
};

/// The kernel's file and every header that it may include, whatever the `#if`s say: a device's own compiler
/// may take other branches. Throws InputError.
Sources gather_sources(const Sweep& sweep);

/// Adds the files that the variants' arguments are read from.
void gather_data(Sources& sources, const Sweep& sweep, const Space& space);

/// The path of a file that no longer holds what was gathered.
std::optional<std::string> changed_file(const Sources& sources);

/// A ranking's files, in a folder of their own. Failures are InputErrors.
class Unpacked {
 public:
  explicit Unpacked(const profile::Ranking& ranking);

  const std::string& kernel_path() const { return kernel_path_; }
  const std::vector<std::string>& include_folders() const { return include_folders_; }
  /// The value of an argument, with the file that it may name replaced by the copy.
  std::string argument(const std::string& value) const;

 private:
  std::string place(const std::string& name) const;

  toolchain::TemporaryFolder folder_;
  std::string kernel_path_;
  std::vector<std::string> include_folders_;
  std::vector<api::Setting> data_paths_;
};

}  // namespace wavegrind::tuning
