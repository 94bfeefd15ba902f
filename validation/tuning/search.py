#!/usr/bin/env python3
"""Sets `wavegrind tune --on` against an exhaustive search and a random one.

search.py rank FOLDER [KERNEL...]       needs clang and no GPU; saves the model's rankings in FOLDER
search.py measure FOLDER [KERNEL...]    needs those rankings and a GPU; writes measured/KERNEL.csv
search.py figures                       prints the table of docs/tuning.md from measured/
"""

import argparse
import csv
import json
import shlex
import subprocess
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
CLOSE = 1.05
RUNS = "21"
COLUMNS = ["Kernel", "Variants", "Best", "Close", "Model", "Search", "Timed", "First close", "Random"]

SWEEPS = {
    "matmul": """--sweep BX=8,16,32 --sweep BY=4,8,16 --sweep RX=2,4,8 --sweep RY=2,4,8 --sweep DEPTH=8,16,32
        --where 'BX*BY >= 64' --global 1024/RX,1024/RY --local BX,BY
        --arg a=float:256K:random b=float:256K:random c=float:1M n=1024 k=256""",
    "convolution": """--sweep PX=1,2,4 --sweep PY=1,2,4,8 --sweep local=auto
        --where 'local >= 64 && local <= 512 && local.x >= 8 && local.x <= 128' --global 2048/PX,2048/PY
        --arg in=float:4218916:random weights=float:49:random out=float:4M width=2048""",
    "histogram": """--sweep WORDS=1,2,4 --sweep COPIES=1,4..32:x2 --sweep local=128..1024:x2
        --sweep grid=132..1056:x2 --arg data=uint:8M:random counts=uint:256 words=8388608""",
}


def tune(program: str, *words: str) -> Any:
    done = subprocess.run([program, "tune", *words, "--json", "-"], check=True, stdout=subprocess.PIPE)
    return json.loads(done.stdout)


def rank(program: str, folder: Path, kernel: str) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    source = str(HERE / "kernels" / f"{kernel}.cl")
    ranking = tune(program, source, "--device", "h100", *shlex.split(SWEEPS[kernel]))
    (folder / f"{kernel}.json").write_text(json.dumps(ranking))


def measure(program: str, folder: Path, kernel: str, platform: str) -> None:
    """The search runs first, with its default budget, and then every variant is timed afresh."""
    words = [str(folder / f"{kernel}.json"), "--on", platform, "--runs", RUNS]
    searched = {variant["index"]: variant for variant in tune(program, *words)["variants"]}
    exhaustive = tune(program, *words, "--top", "all")
    print(kernel, exhaustive["measured_on"])
    (HERE / "measured").mkdir(exist_ok=True)
    with (HERE / "measured" / f"{kernel}.csv").open("w", newline="") as file:
        table = csv.writer(file, lineterminator="\n")
        table.writerow([*exhaustive["parameters"], "estimate", "exhaustive", "correct", "pick", "picked"])
        for variant in sorted(exhaustive["variants"], key=lambda each: int(each["index"])):
            own = searched[variant["index"]]
            trial = own.get("measured", {})
            failed = own.get("failure", {}).get("stage") == "device"
            table.writerow(
                [
                    *variant["parameters"].values(),
                    round(variant["estimate"]["microseconds"], 3) if "estimate" in variant else "",
                    variant["microseconds"],
                    variant["correct"],
                    "failed" if failed else trial.get("order"),
                    trial.get("microseconds"),
                ]
            )


def figures(path: Path) -> str:
    with path.open(newline="") as file:
        rows = list(csv.DictReader(file))
    usable = [row for row in rows if row["exhaustive"] and row["correct"] == "True"]
    best = min(float(row["exhaustive"]) for row in usable)

    def gap(row: dict[str, str]) -> float:
        return float(row["exhaustive"]) / best

    # The search chooses by its own times, and is judged by those of the exhaustive pass.
    winner = min((row for row in usable if row["picked"]), key=lambda row: float(row["picked"]))
    model = min(usable, key=lambda row: float(row["estimate"]))
    close = [row for row in usable if gap(row) <= CLOSE]
    hit = min((int(row["pick"]) for row in close if row["picked"]), default=None)
    # Drawing without replacement, the first of k among n comes at (n + 1) / (k + 1) on average.
    random_runs = (len(rows) + 1) / (len(close) + 1)
    cells = [
        f"`{path.stem}`",
        len(rows),
        f"{best:.1f} us",
        len(close),
        f"{gap(model) - 1:+.1%}",
        f"{gap(winner) - 1:+.1%}",
        sum(1 for row in rows if row["pick"]),
        hit or "never",
        f"{random_runs:.1f}",
    ]
    return "| " + " | ".join(map(str, cells)) + " |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("step", choices=["rank", "measure", "figures"])
    parser.add_argument("folder", nargs="?", type=Path, default=Path("build/rankings"))
    parser.add_argument("kernels", nargs="*", default=list(SWEEPS))
    parser.add_argument("--wavegrind", default=str(HERE.parent.parent / "build" / "wavegrind"))
    parser.add_argument("--on", default="NVIDIA CUDA")
    options = parser.parse_args()
    if options.step == "figures":
        print(f"| {' | '.join(COLUMNS)} |\n{'|---' * len(COLUMNS)}|")
    for kernel in options.kernels:
        if options.step == "rank":
            rank(options.wavegrind, options.folder, kernel)
        elif options.step == "measure":
            measure(options.wavegrind, options.folder, kernel, options.on)
        else:
            print(figures(HERE / "measured" / f"{kernel}.csv"))


if __name__ == "__main__":
    main()
