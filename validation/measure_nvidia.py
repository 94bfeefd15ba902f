#!/usr/bin/env python3
"""Measures a suite on an NVIDIA GPU with Nsight Compute, and writes the results into its cases.json.

    measure_nvidia.py compile SUITE    needs clang-19 and libclc; writes SUITE/ptx/
    measure_nvidia.py measure SUITE    needs the CUDA driver and ncu

Nsight Compute flushes the caches before each launch. A time is the median of three launches.
"""

import argparse
import array
import csv
import ctypes
import functools
import hashlib
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from cases import ARRAY_CODES, Case, buffer_bytes, define_options, load_cases, save_cases

COMPILE = (
    "clang-19 -x cl -cl-std=CL1.2 -target nvptx64-nvidia-nvcl -march=sm_90 -O3 -S -Wno-linker-warnings "
    "-Xclang -mlink-builtin-bitcode -Xclang /usr/lib/clc/nvptx64--nvidiacl.bc"
)
REPEATS = 3
DURATION = "gpu__time_duration.sum"
COUNTERS = {
    "gld_req": "l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum",
    "gld_sectors": "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum",
    "gld_l1_hit": "l1tex__t_sectors_pipe_lsu_mem_global_op_ld_lookup_hit.sum",
    "l1_wavefronts": "l1tex__data_pipe_lsu_wavefronts.sum",
    "shared_wavefronts": "l1tex__data_pipe_lsu_wavefronts_mem_shared.sum",
    "l2_read": "lts__t_sectors_srcunit_tex_op_read.sum",
    "l2_write": "lts__t_sectors_srcunit_tex_op_write.sum",
    "dram_read": "dram__bytes_read.sum",
    "dram_write": "dram__bytes_write.sum",
    "warp_inst": "smsp__inst_executed.sum",
    "alu_inst": "smsp__inst_executed_pipe_alu.sum",
    "fma_inst": "smsp__inst_executed_pipe_fma.sum",
    "xu_inst": "smsp__inst_executed_pipe_xu.sum",
    "fp64_inst": "smsp__inst_executed_pipe_fp64.sum",
    "regs": "launch__registers_per_thread",
    "shared_config": "launch__shared_mem_config_size",
    "occupancy_achieved": "sm__warps_active.avg.pct_of_peak_sustained_active",
}


def ptx_path(suite: Path, case: Case) -> Path:
    options = hashlib.sha256(" ".join(define_options(case)).encode()).hexdigest()[:8]
    return suite / "ptx" / f"{Path(case['file']).stem}-{options}.ptx"


def compile_suite(suite: Path) -> None:
    (suite / "ptx").mkdir(exist_ok=True)
    for ptx, case in {ptx_path(suite, case): case for case in load_cases(suite)}.items():
        source = str(suite / case["file"])
        subprocess.run([*COMPILE.split(), *define_options(case), source, "-o", str(ptx)], check=True)


@functools.cache
def driver() -> ctypes.CDLL:
    return ctypes.CDLL("libcuda.so.1")


def call(name: str, *arguments: object) -> None:
    if status := getattr(driver(), name)(*arguments):
        raise RuntimeError(f"{name} failed with status {status}")


def launch_case(suite: Path, case: Case, repeats: int) -> None:
    module, function = ctypes.c_void_p(), ctypes.c_void_p()
    call("cuModuleLoadData", ctypes.byref(module), ptx_path(suite, case).read_bytes())
    call("cuModuleGetFunction", ctypes.byref(function), module, case["kernel"].encode())
    buffers, values = [], []
    for argument in case["args"]:
        if "value" in argument:
            values.append(array.array(ARRAY_CODES[argument["type"]], [argument["value"]]))
            continue
        data = contents(argument["type"], argument["count"], argument["fill"])
        address = ctypes.c_uint64()
        call("cuMemAlloc_v2", ctypes.byref(address), ctypes.c_size_t(len(data)))
        buffers.append((address, data))
        values.append(array.array("Q", [address.value]))
    pointers = (ctypes.c_void_p * len(values))(*(value.buffer_info()[0] for value in values))
    local = [*case["local"], 1, 1][:3]
    groups = [items // size for items, size in zip([*case["global"], 1, 1], local, strict=False)]
    for _ in range(repeats):
        for address, data in buffers:
            call("cuMemcpyHtoD_v2", address, data, ctypes.c_size_t(len(data)))
        call("cuLaunchKernel", function, *groups, *local, 0, None, pointers, None)
        call("cuCtxSynchronize")
    for address, _ in buffers:
        call("cuMemFree_v2", address)
    call("cuModuleUnload", module)


contents = functools.cache(buffer_bytes)


def launch_suite(suite: Path, first: int, repeats: int) -> None:
    context = ctypes.c_void_p()
    call("cuInit", 0)
    call("cuDevicePrimaryCtxRetain", ctypes.byref(context), 0)
    call("cuCtxSetCurrent", context)
    for case in load_cases(suite)[first:]:
        launch_case(suite, case, repeats)
        print("launched", case["id"], flush=True)


def profile(suite: Path, metrics: list[str], repeats: int) -> dict[str, list[dict[str, str]]]:
    """Each case's rows. A case that fails spoils the context, so the rest run in a new process."""
    count = len(load_cases(suite))
    results = {}
    first = 0
    while first < count:
        with tempfile.NamedTemporaryFile("r") as log:
            ncu = [
                "ncu",
                "--clock-control",
                "none",
                "--csv",
                "--page",
                "raw",
                "--print-units",
                "base",
                "--metrics",
            ]
            host = [
                sys.executable,
                __file__,
                "launch",
                str(suite),
                f"--first={first}",
                f"--repeats={repeats}",
            ]
            command = [*ncu, ",".join(metrics), "--log-file", log.name, *host]
            output = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False).stdout
            rows = list(csv.DictReader(line for line in log if line.startswith('"')))[1:]
        launched = [line.split()[1] for line in output.splitlines() if line.startswith("launched ")]
        if not rows and first == 0:
            sys.exit("ncu measured nothing")
        for index, name in enumerate(launched):
            results[name] = rows[index * repeats : (index + 1) * repeats]
        first += len(launched) + 1
    return results


def number(text: str) -> float:
    value = float(text.replace(",", ""))
    return int(value) if value.is_integer() else value


def measure_suite(suite: Path) -> None:
    cases = load_cases(suite)
    times = profile(suite, [DURATION], REPEATS)
    for case in cases:
        if rows := times.get(case["id"]):
            runs = sorted(number(row[DURATION]) / 1000 for row in rows)
            case["measured"] = {"cold_us": statistics.median(runs), "cold_us_range": [runs[0], runs[-1]]}
        else:
            print(case["id"], "failed", file=sys.stderr)
    save_cases(suite, cases)
    counters = profile(suite, list(COUNTERS.values()), 1)
    for case in cases:
        for row in counters.get(case["id"], []):
            case["measured"] |= {key: number(row[name]) for key, name in COUNTERS.items() if name in row}
    save_cases(suite, cases)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("step", choices=["compile", "measure", "launch"])
    parser.add_argument("suite", type=Path)
    parser.add_argument("--first", type=int, default=0, help=argparse.SUPPRESS)
    parser.add_argument("--repeats", type=int, default=1, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.step == "compile":
        compile_suite(options.suite)
    elif options.step == "measure":
        measure_suite(options.suite)
    else:
        launch_suite(options.suite, options.first, options.repeats)


if __name__ == "__main__":
    main()
