#!/usr/bin/env python3
"""Times the tuned examples beside their baselines on a real GPU, and checks every output.

It needs NumPy and PyOpenCL. A time is the median of OpenCL events, with the rivals taking turns.
"""

import argparse
import hmac
import itertools
import json
import os
import statistics
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pyopencl as cl

HERE = Path(__file__).resolve().parent
EXAMPLES = HERE.parents[1] / "examples"

# The launches that suit the defaults of each tuned.cl.
COPY_WORDS_PER_ITEM, COPY_GROUP = 4, 256
GATHER_ROWS, GATHER_HEIGHT = 4, 16

# RFC 2202, section 3: key, message and digest.
LARGE_KEY = b"Test Using Larger Than Block-Size Key "
VECTORS = [
    (b"\x0b" * 20, b"Hi There", "b617318655057264e28bc0b6fb378c8ef146be00"),
    (b"Jefe", b"what do ya want for nothing?", "effcdf6ae5eb2fa2d27416d5f184df9c259a7c79"),
    (b"\xaa" * 20, b"\xdd" * 50, "125d7342b9ac11cd91a39af48aa17b4f63f175d3"),
    (bytes(range(1, 26)), b"\xcd" * 50, "4c9007f4026250c6bc8414f9bf50c86c2d7235da"),
    (b"\x0c" * 20, b"Test With Truncation", "4c1a03424b55e07fe7f27be1d58bb9324a9a5a04"),
    (b"\xaa" * 80, LARGE_KEY + b"- Hash Key First", "aa4ae5e15272d00e95705637ce8a3b55ed402112"),
    (
        b"\xaa" * 80,
        LARGE_KEY + b"and Larger Than One Block-Size Data",
        "e8e99d0f45237d786d6bbaa7965c7808bbff1a91",
    ),
]

Launch = Callable[[], Any]
Row = dict[str, Any]


class Gpu:
    def __init__(self, platform: str, runs: int) -> None:
        found = [each for each in cl.get_platforms() if platform.lower() in each.name.lower()]
        if not found:
            sys.exit(f"no OpenCL platform is named like '{platform}'")
        self.device = found[0].get_devices()[0]
        self.context = cl.Context([self.device])
        self.queue = cl.CommandQueue(self.context, properties=cl.command_queue_properties.PROFILING_ENABLE)
        self.random = np.random.default_rng(1)
        self.runs = runs

    def words(self, *shape: int) -> Any:
        return self.random.integers(0, 1 << 32, shape, np.uint32)

    def upload(self, array: Any) -> Any:
        return cl.Buffer(self.context, cl.mem_flags.COPY_HOST_PTR, hostbuf=array)

    def build(self, path: Path, **defines: object) -> Any:
        options = ["-I", str(path.parent), *(f"-D{name}={value}" for name, value in defines.items())]
        return cl.Program(self.context, path.read_text()).build(options).all_kernels()[0]

    def launch(self, kernel: Any, items: tuple[int, ...], group: tuple[int, ...], *arguments: Any) -> Launch:
        return lambda: kernel(self.queue, items, group, *arguments)

    def result(self, launch: Launch, out: Any) -> Any:
        """The words that a launch leaves in a buffer, which holds nothing of an earlier launch."""
        cl.enqueue_fill_buffer(self.queue, out, np.uint32(0xDEADBEEF), 0, out.size)
        launch()
        words = np.empty(out.size // 4, np.uint32)
        cl.enqueue_copy(self.queue, words, out)
        return words

    def race(self, rivals: Mapping[str, Launch], before: Launch | None = None) -> list[Row]:
        """The first quarter of the rounds raises the clocks. Each round has an order of its own."""
        events: dict[str, list[Any]] = {name: [] for name in rivals}
        for _ in range(self.runs + self.runs // 3):
            for name in self.random.permutation(list(rivals)):
                if before:
                    before()
                events[name].append(rivals[name]())
        self.queue.finish()
        rows = []
        for name, each in events.items():
            times = [(event.profile.end - event.profile.start) / 1000 for event in each[-self.runs :]]
            low, median, high = (round(time, 3) for time in statistics.quantiles(times))
            rows.append({"name": name, "microseconds": median, "middle_half": [low, high]})
        return rows


def require(holds: bool, name: str) -> None:
    if not holds:
        sys.exit(f"{name}: the output is wrong")


def time_copy(gpu: Gpu, small: bool) -> list[Row]:
    kernel = gpu.build(EXAMPLES / "1-copy/tuned.cl")
    # A read of other data leaves the caches with nothing of the copy, and nothing to write back.
    other = gpu.upload(gpu.words(1 << (16 if small else 27)))
    evict = gpu.launch(gpu.build(HERE / "evict.cl"), (other.size // 16,), (256,), other)

    def time_size(mebibytes: int) -> list[Row]:
        data = gpu.words(mebibytes << 18)
        source, target = gpu.upload(data), gpu.upload(data)
        rivals = {
            "clEnqueueCopyBuffer": lambda: cl.enqueue_copy(gpu.queue, target, source),
            "tuned.cl": gpu.launch(
                kernel, (data.size // COPY_WORDS_PER_ITEM,), (COPY_GROUP,), source, target
            ),
        }
        for name, launch in rivals.items():
            require(np.array_equal(gpu.result(launch, target), data), name)
        return [
            {"case": f"copy {mebibytes} MiB, {caches}", **row}
            for caches, before in (("cold", evict), ("warm", None))
            for row in gpu.race(rivals, before)
        ]

    return [row for mebibytes in ([1] if small else [1, 32, 1024]) for row in time_size(mebibytes)]


def time_gather(gpu: Gpu, small: bool) -> list[Row]:
    side, taps, reach = (64, 64, 32) if small else (512, 8000, 32)
    pixels = gpu.words(side, side)
    offsets = gpu.random.integers(-reach, reach + 1, (taps, 2), np.int32)
    offsets[:2] = [[-reach, -reach], [reach, reach]]
    padded, expected = np.pad(pixels, reach, "edge"), np.zeros_like(pixels)
    for x, y in offsets + reach:
        expected += np.maximum(padded[y : y + side, x : x + side], pixels) - pixels

    image = cl.image_from_array(gpu.context, pixels)
    buffer, table, out = gpu.upload(pixels), gpu.upload(offsets), gpu.upload(pixels)
    folder = EXAMPLES / "3-gather"
    plain = {name: (gpu.build(folder / name, TAPS=taps), image) for name in ("constant.cl", "grouped.cl")}
    for space, unroll in itertools.product(["constant", "global"], [8] if small else [1, 4, 8, 16, 32]):
        kernel = gpu.build(HERE / "plain.cl", TAPS=taps, SIDE=side, SPACE=space, UNROLL=unroll)
        plain[f"plain.cl, {space} table, unrolled {unroll}"] = kernel, buffer
    groups = [(32, 8)] if small else [(16, 16), (32, 2), (32, 4), (32, 8), (64, 4), (128, 1), (256, 1)]
    rivals = {
        f"{name}, groups of {x}x{y}": gpu.launch(kernel, (side, side), (x, y), source, table, out)
        for (name, (kernel, source)), (x, y) in itertools.product(plain.items(), groups)
    }
    tuned = gpu.build(folder / "tuned.cl", TAPS=taps)
    items, group = (side, side // GATHER_ROWS), (32, GATHER_HEIGHT // GATHER_ROWS)
    rivals["tuned.cl"] = gpu.launch(tuned, items, group, image, table, out)
    for name, launch in rivals.items():
        require(np.array_equal(gpu.result(launch, out), expected.ravel()), name)
    best: dict[str, Row] = {}
    for row in sorted(gpu.race(rivals), key=lambda row: row["microseconds"]):
        best.setdefault(row["name"].split(",")[0], {"case": "gather", **row})
    return list(best.values())


def compressions(key_bytes: int, message_bytes: int) -> int:
    """By RFC 2104: a long key's hash, the two padded keys, the message and the inner digest."""

    def blocks(length: int) -> int:
        return (length + 8) // 64 + 1

    return (blocks(key_bytes) if key_bytes > 64 else 0) + 2 + blocks(message_bytes) + 1


def time_hmac(gpu: Gpu, items: int, file: str, vector: tuple[bytes, bytes, str], **defines: object) -> Row:
    """The first work-item gets the vector. Every other one gets a random key and message of those lengths."""
    key, message, digest = vector
    records = [gpu.words(items, -(-len(text) // 4)).view(np.uint8) for text in (key, message)]
    for record, text in zip(records, (key, message), strict=True):
        record[0, : len(text)] = list(text)
    kernel = gpu.build(EXAMPLES / "4-hmac" / file, KEY_BYTES=len(key), MESSAGE_BYTES=len(message), **defines)
    out = gpu.upload(np.empty(5 * items, np.uint32))
    launch = gpu.launch(kernel, (items,), (128,), *map(gpu.upload, records), out)
    digests = gpu.result(launch, out).reshape(items, 5)
    require(digests[0].tobytes().hex() == digest, file)
    for item in [items - 1, *gpu.random.integers(0, items, 10_000)]:
        texts = records[0][item, : len(key)].tobytes(), records[1][item, : len(message)].tobytes()
        require(digests[item].tobytes() == hmac.digest(*texts, "sha1"), file)
    (row,) = gpu.race({file: launch})
    each = compressions(len(key), len(message))
    rate = round(items * each / row["microseconds"] / 1000, 2)
    case = f"hmac {len(key)} + {len(message)} bytes"
    return {"case": case, **row, "compressions": each, "billions_a_second": rate}


def time_hmacs(gpu: Gpu, small: bool) -> list[Row]:
    items = 128 if small else 1 << 22
    key, message = b"sixteen-byte key", b"and its message."
    own = key, message, hmac.digest(key, message, "sha1").hex()
    rows = [time_hmac(gpu, items, file, own) for file in ("bytes.cl", "words.cl")]
    for multiplied, vector in itertools.product([0] if small else [0, 2], [own, *VECTORS]):
        row = time_hmac(gpu, items, "tuned.cl", vector, MULTIPLIED=multiplied)
        rows.append(row | {"name": f"tuned.cl, MULTIPLIED={multiplied}"})
    return rows


def main() -> None:
    studies = {"copy": time_copy, "gather": time_gather, "hmac": time_hmacs}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--on", required=True, metavar="PLATFORM", help="a part of the platform's name")
    parser.add_argument("--only", choices=studies)
    parser.add_argument("--small", action="store_true", help="check the outputs, at sizes that suit a CPU")
    parser.add_argument("--json", type=Path, help="save the results")
    options = parser.parse_args()
    # Neither cache of compiled kernels is sure to notice that an included file has changed.
    os.environ.update(CUDA_CACHE_DISABLE="1", PYOPENCL_NO_CACHE="1")
    gpu = Gpu(options.on, 3 if options.small else 51)
    rows = []
    for name in [options.only] if options.only else studies:
        for row in studies[name](gpu, options.small):
            rows.append(row)
            low, high = row["middle_half"]
            rate = f"  {row['billions_a_second']}e9 compressions a second" if "compressions" in row else ""
            print(
                f"{row['case']:22} {row['microseconds']:9.2f} us ({low:.2f}-{high:.2f})  {row['name']}{rate}"
            )
        if options.json:
            results = {"device": gpu.device.name, "driver": gpu.device.driver_version, "results": rows}
            options.json.write_text(json.dumps(results, indent=1) + "\n")


if __name__ == "__main__":
    main()
