"""Runs `wavegrind tune` as a user does. WAVEGRIND names the program, and PoCL is the real device."""

import json
import os
import re
import shlex
import shutil
import signal
import struct
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

PROGRAM = os.environ["WAVEGRIND"]
CACHE = tempfile.TemporaryDirectory()
HEADER = "#define TILE 32\n#ifndef PAD\n#define PAD 1\n#endif\n"
BUFFERS = "--arg in=float:64K:random out=float:64K"
TRANSPOSE = f"kernels.cl -Iinclude -k transpose --global 256,8*local.y {BUFFERS} side=256"
SWEEP = f"{TRANSPOSE} --sweep PAD=0,1,32 --sweep local=32x8,32x4"
POCL = "--on pocl --caches warm --runs 3"


def by_values(ranking):
    return {tuple(each["parameters"].values()): each for each in ranking["variants"]}


class Tune(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="a b")))
        shutil.copy(Path(__file__).with_name("kernels.cl"), self.folder)
        (self.folder / "include").mkdir()
        self.write("include/tile.h", HEADER)
        shutil.rmtree(Path(CACHE.name) / "sweeps", ignore_errors=True)
        self.environment = {**os.environ, "WAVEGRIND_CACHE_DIR": CACHE.name, "WAVEGRIND_DEVICE": ""}

    def write(self, name, text):
        (self.folder / name).write_text(text)

    def tune(self, line, status=0, command="tune"):
        words = [PROGRAM, command, *shlex.split(line)]
        done = subprocess.run(words, cwd=self.folder, env=self.environment, capture_output=True, text=True)
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def ranking(self, line):
        return json.loads(self.tune(line + " --json -").stdout)

    def report(self, line):
        return " ".join(self.tune(line).stdout.split())

    def refusal(self, line):
        return self.tune(line, status=2).stderr

    def test_padding_wins_for_the_banks(self):
        variants = self.ranking(SWEEP)["variants"]
        self.assertEqual([each["parameters"]["PAD"] for each in variants[:2]], [1, 1])
        times = [each["microseconds"] for each in variants]
        self.assertEqual(times, sorted(times))
        self.assertEqual([each["correct"] for each in variants], [True] * 6)
        self.assertRegex(self.report(SWEEP), "Why .* in the first .* bank-conflict cycles against 0")
        options = shlex.join(variants[0]["options"])
        line = f"kernels.cl -Iinclude -k transpose {BUFFERS} side=256 {options} --no-fixes --json -"
        profile = json.loads(self.tune(line, command="profile").stdout)
        self.assertEqual(profile["launches"][0]["time"]["microseconds"], times[0])

    def test_the_same_code_ties(self):
        line = f"{TRANSPOSE} --local 32,8 --sweep BUG=0,4"
        self.assertEqual([each["rank"] for each in self.ranking(line)["variants"]], [1, 1])
        self.assertIn("2 variants tie", self.report(line))

    def test_failures_are_listed_and_a_wrong_variant_never_wins(self):
        ranking = self.ranking(f"{TRANSPOSE} --sweep BUG=3,2,0,1 --sweep local=32x8,33x8")
        variants = by_values(ranking)
        right, wrong = variants[0, "32x8"], variants[1, "32x8"]
        self.assertEqual(ranking["variants"][0], right)
        self.assertLess(wrong["microseconds"], right["microseconds"])
        self.assertEqual((wrong["correct"], wrong["rank"]), (False, None))
        for values, stage in {(3, "32x8"): "build", (2, "32x8"): "fault", (0, "33x8"): "launch"}.items():
            self.assertEqual(variants[values]["failure"]["stage"], stage)
            self.assertIsNone(variants[values]["microseconds"])
        self.assertIn("error: three", self.refusal(f"{TRANSPOSE} --local 32,8 --sweep BUG=3"))
        self.tune(f"{TRANSPOSE} --local 32,8 --sweep BUG=2", status=1)

    def test_says_when_the_check_proves_little(self):
        sampled = f"{TRANSPOSE} --local 32,8 --sweep PAD=0,1 --budget 100K"
        self.assertEqual([each["correct"] for each in self.ranking(sampled)["variants"]], [None, None])
        self.assertIn("not compared, the best's among them", self.report(sampled))
        zeros = "kernels.cl -Iinclude -k add_twice --global 256 --arg in=1KiB out=1KiB --sweep local=64,128"
        self.assertIn("all zeros", self.report(zeros))

    def test_compares_the_chosen_buffers(self):
        line = (
            "kernels.cl -Iinclude -k total --global 1K --sweep local=64,128"
            " --arg in=int:1K:range sum=int:1 scratch=local:4*local partial=int:"
        )
        for rest, verdict in {"16": False, "1K/local": None, "16 --compare sum": True}.items():
            self.assertIs(by_values(self.ranking(line + rest))[128,]["correct"], verdict, rest)
        self.assertIsNone(by_values(self.ranking(line + "16 --compare none"))[128,]["correct"])

    def test_sweeps_arguments_and_kernels(self):
        line = f"kernels.cl -Iinclude --sweep kernel=add_twice,scale --sweep each=1,4 {BUFFERS}"
        ranking = self.ranking(f"{line} --global 64K/each --where 'kernel == scale || each == 1'")
        found = {values: each["correct"] for values, each in by_values(ranking).items()}
        self.assertEqual(found, {("add_twice", 1): True, ("scale", 1): True, ("scale", 4): True})

    def test_guesses_the_launch(self):
        line = "kernels.cl -Iinclude -k add_twice --sweep local=auto --arg in=float:4K:random"
        ranking = self.ranking(line)
        # AMD's compiler allows 256 work-items, unless a kernel asks for more.
        found = {values: each["correct"] for values, each in by_values(ranking).items()}
        self.assertEqual(found, {(size,): True for size in (32, 64, 128, 256)})
        self.assertEqual(ranking["first"]["parameters"], {"local": 256})

    def test_a_variant_names_its_own_guesses(self):
        self.write(
            "k.cl",
            """kernel void k(global const float* in, global float* out) {
                for (int i = get_global_id(0) * N, j = 0; j < N; ++j) out[i + j] = 2 * in[i + j]; }""",
        )
        for _ in ("simulated", "resumed"):
            ranking = self.ranking("k.cl --sweep N=4,1 --local 64 --arg in=float:4K:random out=float:4K")
            self.assertEqual(ranking["guessed"][:2], ["--global", "1024"])
            self.assertEqual(shlex.join(by_values(ranking)[1,]["options"]), "-DN=1 --local 64 --global 4096")

    def test_buffers_are_matched_by_name_and_else_by_position(self):
        kernels = {
            "plain": ("global int* in, global int* out", "out[I] = 3 * in[I]"),
            "swapped": ("global int* out, global int* in", "out[I] = 3 * in[I]"),
            "renamed": ("global int* in, global int* result", "result[I] = 3 * in[I]"),
            "lazy": ("global int* in, int n, global int* out", "if (n == 0) out[I] = 1"),
        }
        text = "".join(f"kernel void {name}({head}) {{ {body}; }}" for name, (head, body) in kernels.items())
        self.write("k.cl", text.replace("I", "get_global_id(0)"))
        line = f"k.cl --sweep kernel={','.join(kernels)} --global 1K"
        ranking = self.ranking(line + " --arg in=int:1K:range out=int:1K result=int:1K n=1")
        found = {name: each["correct"] for (name,), each in by_values(ranking).items()}
        self.assertEqual(found, {"plain": True, "swapped": True, "renamed": True, "lazy": False})

    def test_names_a_parameter_without_effect(self):
        self.assertIn("changes with BUG. A macro", self.report(f"{SWEEP} --sweep BUG=0,4"))
        self.assertNotIn("No figure", self.report(SWEEP))

    def test_no_estimate_lies_below_the_floor(self):
        line = "kernels.cl -Iinclude -k add_twice --global 256K --sweep local=64,256"
        report = self.report(line + " --arg in=float:256K:random out=float:256K")
        # 2 MiB at the R9 Fury X's 512 GB/s.
        self.assertIn("~4.1 us for the best's 2 MiB", report)
        floor = float(re.search(r"Floor ~([\d.]+)-", report)[1])
        self.assertEqual(min(map(float, re.findall(r"~([\d.]+)-", report))), floor)

    def test_takes_sim_hip_and_cuda_files(self):
        self.write("k.cl", "kernel void k(global int* a) { a[get_global_id(0)] *= 3; }")
        self.write("k.sim", "k.cl\nk\n512 1 1\n64 1 1\n<size=2048 range=0:1:511>\n")
        ranking = self.ranking("k.sim --sweep local=auto")
        self.assertEqual((ranking["first"]["parameters"], len(ranking["variants"])), ({"local": 64}, 4))
        source = """template <int N> __global__ void k(int* a, int step) {
            for (int i = 0; i < N; i += step) a[(blockIdx.x * blockDim.x + threadIdx.x) * N + i] *= 3; }"""
        for name, device in {"k.hip": "mi210", "k.cu": "a100"}.items():
            self.write(name, source)
            line = f"{name} -d {device} -k 'k<{{W}}>' --sweep W=2 --sweep step=1,2 --grid 8/W --block 64"
            ranking = self.ranking(line + " --arg a=int:512:range")
            self.assertEqual([each["correct"] for each in ranking["variants"]], [True, False])
        self.assertIn("cannot build k.cu", self.refusal(f"{line} {POCL}"))

    def test_threads_resuming_and_shards_change_nothing(self):
        line = f"{SWEEP} --sweep BUG=2,0 --json -"
        whole = self.tune(line + " --threads 1 --journal own").stdout
        self.assertEqual(self.tune(line + " --threads 5").stdout, whole)
        again = self.tune(line)
        self.assertEqual(again.stdout, whole)
        self.assertIn("resumed 10 variants", again.stderr)
        for number in (1, 2, 3):
            self.write(f"{number}.json", self.tune(f"{line} --shard {number}/3").stdout)
        self.assertEqual(self.tune("--merge 3.json 1.json 2.json --json -").stdout, whole)
        self.write("whole.json", "\ufeff" + whole.replace("\n", "\r\n"))
        self.assertEqual(self.tune("whole.json --json -").stdout, whole)

    def test_an_edit_is_never_resumed(self):
        line = "k.cl --sweep local=64,32 --global 64 --arg a=@a.bin"
        self.write("k.cl", '#include "k.h"\nkernel void k(global int* a) { a[get_global_id(0)] *= FACTOR; }')
        self.write("k.h", "#define FACTOR 2")
        (self.folder / "a.bin").write_bytes(bytes(256))
        self.assertTrue(by_values(self.ranking(line))[32,]["correct"])
        self.write("k.h", "#define FACTOR get_local_size(0)")
        self.assertNotIn("resumed", self.tune(line).stderr)
        self.assertIn("resumed 1 variant", self.tune(line).stderr)
        (self.folder / "a.bin").write_bytes(struct.pack("64i", *range(64)))
        self.assertFalse(by_values(self.ranking(line))[32,]["correct"])
        for change in ("--tolerance 0.1", "-d hd7970", "--set vgprs=200"):
            self.assertNotIn("resumed", self.tune(f"{line} {change}").stderr)

    def disturb(self, action):
        """Acts once a long sweep has saved two results. Returns its line, status and messages."""
        line = "kernels.cl -Iinclude -k transpose --global 256,64 --local 32,8 --journal saved --threads 1"
        line += f" --sweep N=1..10K {BUFFERS} side=256+0*N"
        journal = self.folder / "saved"
        words = [PROGRAM, "tune", *shlex.split(line)]
        with subprocess.Popen(words, cwd=self.folder, env=self.environment, stderr=subprocess.PIPE) as sweep:
            while sweep.poll() is None and not (journal.exists() and journal.read_text().count("\n") > 1):
                time.sleep(0.01)
            action(sweep)
            return line, sweep.wait(), sweep.stderr.read().decode()

    def test_resumes_after_an_interruption(self):
        line, status, _ = self.disturb(lambda sweep: sweep.send_signal(signal.SIGTERM))
        self.assertEqual(status, -signal.SIGTERM)
        self.assertIn("resumed 2 variants", self.tune(f"{line} --where 'N < 4'").stderr)

    def test_an_edit_stops_a_running_sweep(self):
        _, status, message = self.disturb(lambda _: self.write("include/tile.h", HEADER + "// edited\n"))
        self.assertEqual(status, 2)
        self.assertIn("tile.h changed during the sweep", message)

    def test_a_merge_names_the_shards_at_fault(self):
        line = f"{TRANSPOSE} --local 32,8 --sweep PAD=0,1"
        self.tune(f"{line} --shard 1/3 --json one.json")
        self.tune(f"{line} --shard 3/3 --json empty.json")
        self.tune(f"{line},32 --shard 2/3 --json wider.json")
        self.write("include/tile.h", HEADER + "// edited\n")
        self.tune(f"{line} --shard 2/3 --json edited.json")
        message = self.refusal("--merge one.json one.json empty.json wider.json edited.json")
        self.assertIn("are both shard 1", message)
        self.assertRegex(message, "wider.json is of another sweep.*PAD=0,1,32")
        self.assertRegex(message, "edited.json is of another sweep.*include/tile.h differs")
        self.assertIn("missing: shard 2/3\n", message)
        self.assertIn("merge the shards first", self.refusal(f"one.json {POCL}"))

    def test_a_ranking_travels_alone(self):
        (self.folder / "in.bin").write_bytes(struct.pack("4096f", *range(4096)))
        launch = "--global 64,16 --local 32,8 --arg in=@in.bin out=float:4K side=64"
        self.tune(f"kernels.cl -Iinclude -k transpose {launch} --sweep BUG=0,1,4,5,6,7,8,9 --json saved.json")
        for name in ("in.bin", "kernels.cl", "include/tile.h"):
            (self.folder / name).unlink()
        self.environment["WAVEGRIND_COMPILER"] = "/no/clang"
        self.tune(f"saved.json {POCL} --top all --json all.json")
        variants = by_values(json.loads((self.folder / "all.json").read_text()))
        self.assertNotIn("measured", variants[1,])
        self.assertEqual((variants[4,]["outputs"], variants[4,]["correct"]), ("same", False))
        self.assertIsNone(variants[4,]["rank"])
        self.assertEqual(variants[5,]["failure"]["stage"], "device")
        self.assertIn("on the device, out[0] is -1, and 0 in the first", self.report("all.json"))
        timed = [each for each in self.ranking(f"all.json {POCL} --top 3")["variants"] if each["rank"]]
        times = [each["measured"]["microseconds"] for each in timed]
        self.assertEqual([each["microseconds"] for each in timed], sorted(times))
        self.assertEqual([each["correct"] for each in timed], [True] * 3)

    def test_refuses_bad_usage(self):
        line = f"{TRANSPOSE} --local 32,8"
        self.write("notes", "mine")
        for rest, message in {
            "": "name what to vary",
            "--sweep PADD=1": "did you mean PAD",
            "--sweep TILE=16,8": "#ifndef TILE",
            "--sweep PAD=1 --arg sides=3": "no argument 'sides'",
            "--sweep PAD=1 -k transposed": "no kernel 'transposed'",
            "--sweep PAD=1 --global N": "names 'N'",
            "--sweep PAD=1 --compare result": "no argument 'result'",
            "--sweep PAD=1 -d mi210,h100": "one device",
            "--sweep PAD=1 --top 3": "--on",
            "--sweep PAD=1 --on nothing": "nothing",
            "--sweep PAD=1 --json include/tile.h": "is an input",
            "--sweep PAD=1 --journal notes": "left alone",
            "--sweep PAD=1..1K --sweep BUG=1..1K --sweep side=1..1K": "more than 20,000 variants",
        }.items():
            self.assertIn(message, self.refusal(f"{line} {rest}"))
        self.assertEqual((self.folder / "notes").read_text(), "mine")
        (self.folder / "wide.cl").write_text("kernel void k() { PAD; }", encoding="utf-16")
        self.assertIn("UTF-16", self.refusal("wide.cl --sweep PAD=1"))

    def test_refuses_a_damaged_ranking(self):
        text = self.tune(f"{TRANSPOSE} --local 32,8 --sweep PAD=1 --json -").stdout
        for damaged, message in {
            text[: len(text) // 2]: "cut short",
            "{}": "not a ranking",
            text.replace('"version": 1', '"version": 2'): "newer",
            text.replace('"local":[32', '"local":[0'): "bad sizes",
            text.replace("#define TILE 32", "#define TILE 16"): "has changed",
            text.replace('"name":"include/tile.h"', '"name":"../../tile.h"'): "lies outside",
        }.items():
            self.write("saved.json", damaged)
            self.assertIn(message, self.refusal(f"saved.json {POCL}"))
        self.assertIn("--full does not apply", self.refusal("saved.json --full"))


if __name__ == "__main__":
    unittest.main()
