// Output files and the compile cache, under a full disk, Ctrl-C and several runs at once.
#include "support/files.h"

#include <gmock/gmock.h>
#include <sys/resource.h>

#include <csignal>
#include <filesystem>
#include <future>

#include "loader/scratch.h"
#include "support/interruption.h"

namespace wavegrind {
namespace {

namespace fs = std::filesystem;
using testing::AnyOf;
using testing::HasSubstr;
using testing::UnorderedElementsAre;

class Files : public InScratchFolder {
 protected:
  Files() { save("out/old.json", "old"); }

  /// What a script prints, in which `$profile` is a command that still takes options.
  static std::string shell(const std::string& script) {
    save("k.cl", "kernel void k(global int* a) { a[get_global_id(0)] = 7; }\n");
    const std::string opening =
        R"(w=$1; p() { "$w" profile k.cl --global 64 --arg a=int:64 "$@"; }; profile=p;)";
    const std::string program = BUILD_DIR "/wavegrind";
    return run({"sh", "-c", opening + script, "sh", program});
  }

  static std::string read(const std::string& path) { return read_file(path, 1 << 24); }

  static std::vector<std::string> names_in(const fs::path& folder) {
    std::vector<std::string> names;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder))
      names.push_back(entry.path().filename());
    return names;
  }
};

TEST_F(Files, KeepTheirLinksPermissionsAndLongNames) {
  fs::permissions("out/old.json", fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink("old.json", "out/link");
  fs::create_symlink("new.json", "out/dangling");
  fs::create_symlink("loop", "loop");
  const std::string longest(255, 'n');
  for (const std::string& name : {std::string("link"), std::string("dangling"), longest})
    write_file("out/" + name, name);
  EXPECT_EQ(read("out/old.json"), "link");
  EXPECT_EQ(read("out/new.json"), "dangling");
  EXPECT_EQ(fs::status("out/old.json").permissions(), fs::perms::owner_read | fs::perms::owner_write);
  EXPECT_THAT(names_in("out"), UnorderedElementsAre("old.json", "new.json", "link", "dangling", longest));
  EXPECT_THAT(error_of([] { write_file("loop", ""); }), HasSubstr("Too many levels"));
}

TEST_F(Files, MayBeStandardStreams) {
  EXPECT_THAT(shell("$profile --sarif /dev/stderr 2>log >/dev/null; cat log"), HasSubstr("\"runs\""));
  EXPECT_THAT(shell("$profile --json - | $w report /dev/stdin"), HasSubstr("k on Radeon"));
  EXPECT_THAT(shell("cat k.cl | $w profile /dev/stdin"), HasSubstr("k on Radeon"));
  EXPECT_THAT(shell("cat k.cl | $w profile /dev/stdin -d hd7970,mi210"), HasSubstr("gfx90a"));
  for (const std::string command : {"profile", "report"}) {
    EXPECT_EQ(shell("$w " + command + " - <k.cl; echo $?"),
              "wavegrind: '-' does not stand for standard input: name a file, or /dev/stdin\n2\n");
  }
}

TEST_F(Files, OfTextAreRefusedWithTheCause) {
  fs::resize_file(save("long.cl", std::string(4096, ' ')), (256 << 20) + 1);
  EXPECT_EQ(shell("$w profile long.cl; echo $?"), "wavegrind: long.cl is over the limit of 256 MiB\n2\n");
  save("wide.cl", {"k\0e\0r\0n\0e\0l\0", 12});
  EXPECT_THAT(shell("$w profile wide.cl; true"), HasSubstr("save it as UTF-8"));
}

TEST_F(Files, SurviveAFullDisk) {
  fs::create_symlink("old.json", "out/link");
  EXPECT_THAT(shell("ulimit -f 1; $profile; echo $?"), testing::EndsWith("\n2\n"));
  EXPECT_THAT(shell("$profile"), HasSubstr("k on Radeon"));
  for (const std::string option : {"--json out/old.json", "--html out/link", "--json out/new.json"}) {
    EXPECT_THAT(shell("ulimit -f 1; $profile " + option + "; echo $?"),
                testing::EndsWith("cannot write " + option.substr(7) + ": File too large\n2\n"));
  }
  EXPECT_EQ(read("out/old.json"), "old");
  EXPECT_THAT(names_in("out"), UnorderedElementsAre("old.json", "link"));
}

TEST_F(Files, SurviveCtrlCInTheMiddleOfAWrite) {
  const auto interrupted_write = [] {
    std::signal(SIGINT, SIG_DFL);
    clean_up_before_signals();
    const rlimit middle{4096, 4096};
    setrlimit(RLIMIT_FSIZE, &middle);
    std::signal(SIGXFSZ, [](int /*signal*/) { std::raise(SIGINT); });
    write_file("out/old.json", std::string(8192, 'n'));
  };
  EXPECT_EXIT(interrupted_write(), testing::KilledBySignal(SIGINT), "");
  EXPECT_EQ(read("out/old.json"), "old");
  EXPECT_THAT(names_in("out"), UnorderedElementsAre("old.json"));
}

TEST_F(Files, AreRemovedOnASignalDuringACompile) {
  fs::permissions(save("stopping", "#!/bin/sh\nkill -TERM $PPID $$\n"), fs::perms::owner_all);
  EXPECT_THAT(shell("export TMPDIR=out; $profile --compiler ./stopping; echo $?"), HasSubstr("143\n"));
  EXPECT_THAT(names_in("out"), UnorderedElementsAre("old.json"));
  EXPECT_FALSE(fs::exists("cache"));
}

TEST_F(Files, AreWholeWhileSeveralWriteThem) {
  const auto write_and_read = [](char letter) {
    for (int round = 0; round < 50; ++round) {
      write_file("out/old.json", std::string(20'000, letter));
      ASSERT_THAT(read("out/old.json"), AnyOf(std::string(20'000, 'a'), std::string(20'000, 'b')));
    }
  };
  const std::future<void> other = std::async(std::launch::async, write_and_read, 'a');
  write_and_read('b');
  other.wait();
  EXPECT_EQ(shell("for run in 1 2 3; do $profile --json out/old.json >/dev/null & done; wait"), "");
  EXPECT_EQ(read("out/old.json"), shell("$profile --json -"));
  EXPECT_THAT(names_in("out"), UnorderedElementsAre("old.json"));
}

}  // namespace
}  // namespace wavegrind
