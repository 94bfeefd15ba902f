#!/usr/bin/env python3
"""Runs each case whole and under a small budget, and prints how far the sample is from the whole."""

import argparse
import math
import os
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from cases import Case, load_cases
from simulate import Result, simulate
from validate import ROOT, SUITES

COUNTS = [
    *(f"{kind}instructions" for kind in ("", "valu_", "salu_", "smem_", "vmem_", "lds_", "branch_")),
    *(f"global_{way}_{unit}" for way in ("load", "store") for unit in ("requests", "sectors")),
    *("lane_utilization", "lds_cycles", "lds_conflict_cycles", "scratch_requests"),
]
# The whole runs of the largest streams and grids would take minutes each.
MOST_ELEMENTS = 1 << 27
# A kernel that reads nothing but its arguments moves some hundred bytes.
LEAST_BYTES = 4096


def counter(result: Result, name: str) -> float:
    return float(result.launch["counters"].get(name, 0))


def relative(sample: float, whole: float, least: float = 0) -> float:
    return 0 if abs(sample - whole) <= least else abs(sample - whole) / (whole or sample)


def worst_of(names: list[str], least: float = 0) -> Callable[[Result, Result], float]:
    return lambda a, b: max(relative(counter(a, name), counter(b, name), least) for name in names)


def points(name: str) -> Callable[[Result, Result], float]:
    return lambda a, b: abs(counter(a, name) - counter(b, name))


@dataclass
class Measure:
    name: str
    error: Callable[[Result, Result], float]
    bound: float
    least_share: float


MEASURES = [
    Measure("The worst of 15 counts", worst_of(COUNTS), 0.02, 0.9),
    Measure("L1 hit rate, in points", points("l1_hit_rate"), 0.02, 0.9),
    Measure("L2 hit rate, in points", points("l2_hit_rate"), 0.02, 0.8),
    Measure(
        "DRAM bytes read or written",
        worst_of(["dram_read_bytes", "dram_write_bytes"], LEAST_BYTES),
        0.02,
        0.8,
    ),
    Measure("Time", lambda a, b: relative(a.predicted, b.predicted), 0.05, 0.85),
]


def can_be_compared(case: Case) -> bool:
    elements = sum(argument.get("count", 0) for argument in case["args"])
    items = math.prod(case["global"])
    return math.prod(case["local"]) < items and max(items, elements) <= MOST_ELEMENTS


def sampled_pairs(program: Path, suites: list[str], budget: str) -> Iterator[tuple[Result, Result]]:
    def run(suite: str, case: Case) -> tuple[Result, Result] | None:
        sample = simulate(program, ROOT / suite, case, f"--budget={budget}")
        return (sample, simulate(program, ROOT / suite, case, "--full")) if sample.launch["sampled"] else None

    with ThreadPoolExecutor(min(os.cpu_count() or 1, 4)) as pool:
        runs = [
            pool.submit(run, s, case)
            for s in suites
            for case in load_cases(ROOT / s)
            if can_be_compared(case)
        ]
        yield from filter(None, (each.result() for each in runs))


def print_summary(pairs: list[tuple[Result, Result]]) -> bool:
    shares = sorted(
        sample.launch["sample"]["groups"] * math.prod(sample.case["local"]) / math.prod(sample.case["global"])
        for sample, _ in pairs
    )
    median = shares[len(shares) // 2]
    print(f"\n{len(pairs)} cases were sampled, and the median sample has {median:.1%} of the groups.\n")
    print("| Figure | Bound | Cases within it | Mean error | Worst case |\n|---|---|---|---|---|")
    holds = True
    for measure in MEASURES:
        errors = sorted((measure.error(sample, whole), sample.name) for sample, whole in pairs)
        within = sum(error <= measure.bound for error, _ in errors) / len(errors)
        mean = sum(error for error, _ in errors) / len(errors)
        missed = "" if within >= measure.least_share else f", below the target of {measure.least_share:.0%}"
        holds &= not missed
        worst = f"{errors[-1][0]:.0%}, `{errors[-1][1]}`"
        print(f"| {measure.name} | {measure.bound:.0%} | {within:.0%}{missed} | {mean:.1%} | {worst} |")
    return holds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the wavegrind executable")
    parser.add_argument("--suite", action="append", choices=SUITES, help="by default, all")
    parser.add_argument("--budget", default="5M", help="by default %(default)s, where a user has 3G")
    options = parser.parse_args()
    pairs = []
    try:
        for pair in sampled_pairs(options.program, options.suite or list(SUITES), options.budget):
            pairs.append(pair)
            misses = [f"{m.name} {m.error(*pair):.1%}" for m in MEASURES if m.error(*pair) > m.bound]
            if misses:
                print(f"{pair[0].name:<40}{'; '.join(misses)}", flush=True)
    except (OSError, RuntimeError) as error:
        sys.exit(f"sampling: {error}")
    if not pairs:
        sys.exit("sampling: every case fits the budget")
    sys.exit(0 if print_summary(pairs) else 1)


if __name__ == "__main__":
    main()
