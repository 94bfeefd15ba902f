"""Uses an installed wavegrind, from a folder outside the checkout.

With WAVEGRIND_BUILD, that build is first installed in a temporary folder, which is then moved. With
WAVEGRIND_PREFIX, what is installed there is tested.
"""

import json
import os
import pty
import re
import select
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

TEMPORARY = tempfile.TemporaryDirectory(prefix="wavegrind-install-")
HOME = Path(TEMPORARY.name)
PREFIX = Path(os.environ.get("WAVEGRIND_PREFIX") or HOME / "moved")
EXAMPLES = PREFIX / "share/doc/wavegrind/examples"
ENVIRONMENT = {
    "HOME": str(HOME),
    "PATH": f"{PREFIX}/bin:/usr/bin:/bin",
    "XDG_DATA_DIRS": f"{PREFIX}/share:/usr/share",
    "TERM": "xterm",
    "LD_LIBRARY_PATH": os.environ.get("LD_LIBRARY_PATH", ""),  # It may lead to GCC's libstdc++.
}
COMPILER = shutil.which(os.environ.get("CXX", "g++"))


def run(*command, **variables):
    done = subprocess.run(
        command, cwd=HOME, env=ENVIRONMENT | variables, capture_output=True, text=True, timeout=300
    )
    if done.returncode != 0:
        raise AssertionError(f"{command} exited with {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout


def installed(name):
    return next(
        path for pattern in ("lib*/", "lib/*-gnu/", "share/*/") for path in PREFIX.glob(pattern + name)
    )


def setUpModule():
    unittest.addModuleCleanup(TEMPORARY.cleanup)
    if "WAVEGRIND_PREFIX" not in os.environ:
        # With a component, the record of the user's own installation is left alone.
        build = os.environ["WAVEGRIND_BUILD"]
        run(shutil.which("cmake"), "--install", build, "--component", "wavegrind", "--prefix", HOME / "first")
        (HOME / "first").rename(PREFIX)


class Command(unittest.TestCase):
    def test_profiles_a_kernel(self):
        launch = ["--global", "64,16", "--local", "32,8", "--arg", "width=64", "height=64", "--no-fixes"]
        text = run(
            "wavegrind", "profile", EXAMPLES / "transpose.cl", *launch, "-d", "mi210,h100", "--json", "-"
        )
        self.assertEqual([launch["counters"]["waves"] for launch in json.loads(text)["launches"]], [16, 32])

    def test_runs_a_pyopencl_program(self):
        text = run(
            "wavegrind", "run", "--json", "run.json", "--", "/usr/bin/python3", EXAMPLES / "transpose.py"
        )
        self.assertIn("The result is right.", text)
        launch = json.loads((HOME / "run.json").read_text())["launches"][0]
        self.assertEqual(launch["findings"][0]["rule"], "bank-conflict")

    def test_other_programs_do_not_see_the_driver(self):
        script = "import pyopencl; print([platform.name for platform in pyopencl.get_platforms()])"
        self.assertNotIn("wavegrind", run("/usr/bin/python3", "-c", script).lower())
        self.assertIn("wavegrind", run("wavegrind", "run", "--", "/usr/bin/python3", "-c", script).lower())

    def test_the_man_page_has_every_command_and_option(self):
        page = run("gzip", "--decompress", "--force", "--stdout", installed("man1/wavegrind.1*")).replace(
            "\\-", "-"
        )
        commands = re.findall(r"^  (\w+)  ", run("wavegrind", "--help"), re.MULTILINE)
        self.assertIn("devices", commands)
        for command in commands:
            self.assertIn(f".SS {command}\n", page)
            for option in set(
                re.findall(r"^  (?:-\w,)?(--[\w-]+)", run("wavegrind", command, "--help"), re.MULTILINE)
            ):
                self.assertTrue(option == "--help" or f"\\fB{option}\\fR" in page, option)


class Library(unittest.TestCase):
    def test_a_cmake_project_builds_and_passes(self):
        cmake, ctest = shutil.which("cmake"), shutil.which("ctest")
        run(
            cmake,
            "-S",
            EXAMPLES / "library",
            "-B",
            "app",
            "-GNinja",
            f"-DCMAKE_PREFIX_PATH={PREFIX}",
            CXX=COMPILER,
        )
        run(cmake, "--build", "app")
        self.assertIn("100% tests passed out of 2", run(ctest, "--test-dir", "app", "--output-on-failure"))

    def test_it_builds_as_cpp17_with_pkg_config(self):
        folder = installed("libwavegrind.so").parent
        flags = run(
            "pkg-config", "--cflags", "--libs", "wavegrind", PKG_CONFIG_PATH=f"{folder}/pkgconfig"
        ).split()
        source = EXAMPLES / "library/test_histogram.cpp"
        run(
            COMPILER,
            "-std=c++17",
            "-Wall",
            "-Wextra",
            "-Wconversion",
            "-Werror",
            source,
            *flags,
            f"-Wl,-rpath,{folder}",
            "-o",
            "test",
        )
        shutil.copy(EXAMPLES / "library/histogram.cl", HOME)
        self.assertIn("histogram on ", run("./test"))

    def test_only_its_own_symbols_are_exported(self):
        lines = run(
            "nm", "--dynamic", "--defined-only", "--demangle", installed("libwavegrind.so")
        ).splitlines()
        self.assertGreater(len(lines), 30)
        self.assertEqual([line for line in lines if "wavegrind::v1::" not in line], [])


class Completion(unittest.TestCase):
    # What is typed after the program's name, and the words after one Tab.
    CASES = {
        "prof": "profile",
        "profile --fail": "profile --fail-on",
        "profile --full kern": "profile --full kernel.cl",
        "profile --device mi3": "profile --device mi300x",
        "profile --device=h100,mi3": "profile --device=h100,mi300x",
        "profile --fail-on spill,bank": "profile --fail-on spill,bank-conflict",
        "profile --arg n=1 in=@matr": "profile --arg n=1 in=@matrix.npy",
        "profile --threads kern": "profile --threads kern",
        "pattern --space lo": "pattern --space local",
        "devices gtx2": "devices gtx285",
        "run -d mi210 -- wavegrind patt": "run -d mi210 -- wavegrind pattern",
    }

    SHOW = r"""function show { printf '\74<%s>\76\n' "$*"; }; show"""

    def check(self, shell, setup):
        """Types into a real shell. Ctrl-A goes to the line's start, where `show` then shows it."""
        for name in ("kernel.cl", "matrix.npy"):
            (HOME / name).touch()
        terminal, its_end = pty.openpty()
        streams = {"stdin": its_end, "stdout": its_end, "stderr": its_end}
        process = subprocess.Popen(["setsid", "--ctty", *shell], cwd=HOME, env=ENVIRONMENT, **streams)
        for cleanup in (lambda: os.close(terminal), lambda: os.close(its_end), process.wait, process.kill):
            self.addCleanup(cleanup)

        def answer(keys):
            os.write(terminal, keys.encode() + b"\r")
            text = b""
            while not (found := re.search(rb"<<(.*)>>", text)):
                self.assertTrue(select.select([terminal], [], [], 60)[0], text)
                text += os.read(terminal, 4096)
            return found[1].decode().strip()

        answer(setup)
        for typed, expected in self.CASES.items():
            with self.subTest(typed):
                self.assertEqual(answer(f"wavegrind {typed}\t\x01show "), f"wavegrind {expected}")

    def test_bash(self):
        self.check(["bash", "--norc", "-i"], ". /usr/share/bash-completion/bash_completion; " + self.SHOW)

    def test_zsh(self):
        folder = installed("*/_wavegrind").parent
        setup = f"bindkey -e; fpath+=({folder}); autoload compinit; compinit -u -D; "
        self.check(["zsh", "-f", "-i"], setup + self.SHOW)

    def test_fish(self):
        # Without this folder, fish starts to parse every man page.
        (HOME / ".local/share/fish/generated_completions").mkdir(parents=True)
        self.check(["fish", "-i"], r"function show; printf '\74<%s>\76\n' " + '"$argv"; end; show')


if __name__ == "__main__":
    unittest.main()
