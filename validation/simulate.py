"""Runs one measured case through the wavegrind program."""

import json
import subprocess
import tempfile
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cases import Case, buffer_bytes, define_options

# AMD's published cases move gigabytes. They are sampled, as they would be for a user, only sooner.
SAMPLING_BUDGET = "100M"


@dataclass
class Result:
    case: Case
    launch: dict[str, Any]
    outputs_match: bool | None

    @property
    def name(self) -> str:
        return str(self.case["id"])

    @property
    def measured(self) -> float:
        return float(self.case["measured"]["cold_us"])

    @property
    def predicted(self) -> float:
        return float(self.launch["time"]["microseconds"])

    @property
    def error(self) -> float:
        return self.predicted / self.measured - 1

    @property
    def in_range(self) -> bool:
        return bool(self.launch["time"]["low"] <= self.measured <= self.launch["time"]["high"])

    def count(self, name: str) -> int:
        return int(self.launch["counters"].get(name, 0))


def argument_option(argument: dict[str, Any], folder: Path) -> str:
    name = argument["name"]
    if "value" in argument:
        return f"--arg={name}={argument['value']}"
    kind, count, fill = argument["type"], argument["count"], argument["fill"]
    if fill in ("zero", "range"):
        return f"--arg={name}={kind}:{count}:{fill}"
    (folder / f"{name}.bin").write_bytes(buffer_bytes(kind, count, fill))
    return f"--arg={name}=@{folder / name}.bin"


def checksum(arrays: list[Path]) -> str:
    value = 0
    for path in arrays:
        data = memoryview(path.read_bytes())
        value = zlib.crc32(data[10 + int.from_bytes(data[8:10], "little") :], value)
    return f"{value:08x}"


def simulate(program: Path, suite: Path, case: Case, limit: str | None = None) -> Result:
    """With a `limit`, which is `--full` or a `--budget`, outputs are not checked."""
    expected = None if limit else case["measured"].get("out_crc32")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        outputs = [
            folder / f"{each['name']}.npy" for each in case["args"] if expected and each.get("fill") == "zero"
        ]
        command = [
            *(str(program), "profile", str(suite / case["file"]), "--json=-", "--no-fixes"),
            f"--kernel={case['kernel']}",
            f"--device={case.get('simulate', 'h100')}",
            limit or (f"--budget={SAMPLING_BUDGET}" if "published" in case else "--full"),
            *(f"--{size}={','.join(map(str, case[size]))}" for size in ("global", "local")),
            *(f"--set={setting}" for setting in case.get("set", [])),
            *([f"--build-options={case['build_options']}"] if "build_options" in case else []),
            *define_options(case),
            *(argument_option(argument, folder) for argument in case["args"]),
            *(f"--save={path.stem}={path}" for path in outputs),
        ]
        run = subprocess.run(command, capture_output=True, text=True, check=False)
        if run.returncode != 0:
            raise RuntimeError(f"{case['id']} failed:\n{run.stderr}")
        launch = json.loads(run.stdout)["launches"][0]
        return Result(case, launch, checksum(outputs) == expected if expected else None)
