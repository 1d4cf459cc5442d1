"""Calls rvscout, and reads what it leaves."""

import csv
import json
import subprocess
import sys
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
RVSCOUT = ROOT / "build/rvscout"
TOOLS = Path(sys.executable).parent


def simulate(out: Path, *arguments: object) -> Any:
    """`run` or `check`. Returns the summary, with the curve's rows and the output in it."""
    command = [str(word) for word in (RVSCOUT, *arguments, "--out", out, "--overwrite")]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode > 1:
        raise RuntimeError(f"{' '.join(command)}\n{done.stderr}")
    with (out / "curve.csv").open() as curve:
        more = {"curve": list(csv.DictReader(curve)), "output": done.stdout}
    return json.loads((out / "summary.json").read_text()) | more


def sources_of(target: str) -> Path:
    return Path(subprocess.check_output([RVSCOUT, "targets", target, "--sources"], text=True).strip())
