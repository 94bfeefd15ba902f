"""Runs the commands of each examples/*/README.md, and checks that the page shows what they print.

tests/examples/walkthroughs.py build/wavegrind             check
tests/examples/walkthroughs.py build/wavegrind --refresh   rewrite the output in the pages
"""

import argparse
import difflib
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
SESSION = re.compile(r"(?<=^```console\n).*?(?=^```$)", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)$", re.MULTILINE)


def replay(page, program):
    """The page with fresh output. Its commands run in one copy of its folder, each in a shell of its own."""
    with tempfile.TemporaryDirectory() as temporary:
        folder = shutil.copytree(page.parent, Path(temporary, "example"))
        environment = {name: value for name, value in os.environ.items() if name != "WAVEGRIND_DEVICE"}
        environment |= {"PATH": f"{program.parent}:{os.environ['PATH']}", "LC_ALL": "C.UTF-8"}
        # A sweep that finds its journal in the cache would resume, and run nothing.
        environment["WAVEGRIND_CACHE_DIR"] = str(Path(temporary, "cache"))

        def transcript(command):
            result = subprocess.run(
                ["sh", "-c", command],
                cwd=folder,
                env=environment,
                capture_output=True,
                text=True,
                check=False,
            )
            if result.returncode != 0 or result.stderr:
                sys.exit(f"{page}: `{command}` ended with status {result.returncode}\n{result.stderr}")
            return f"$ {command}\n{result.stdout}".rstrip("\n") + "\n"

        return SESSION.sub(
            lambda session: "".join(map(transcript, COMMAND.findall(session[0]))), page.read_text()
        )


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("program", type=Path)
    parser.add_argument("pages", type=Path, nargs="*", default=sorted(EXAMPLES.glob("*/README.md")))
    parser.add_argument("--refresh", action="store_true")
    options = parser.parse_args()
    stale = False
    for page in options.pages:
        old, new = page.read_text(), replay(page, options.program.resolve())
        if options.refresh:
            page.write_text(new)
        elif new != old:
            stale = True
            sys.stdout.writelines(
                difflib.unified_diff(old.splitlines(True), new.splitlines(True), str(page), "now")
            )
    if stale:
        sys.exit("`make examples` refreshes the output. Then check that the text around it is still true.")


if __name__ == "__main__":
    main()
