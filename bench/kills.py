"""Kills runs at random moments, resumes them, and holds their results against unbroken runs'."""

import argparse
import json
import random
import sqlite3
import subprocess
import sys
import tempfile
import time
import tomllib
from contextlib import closing
from pathlib import Path
from typing import Any

from planted import plant

from cli import ROOT, RVSCOUT

BUGS = ("DivisionByZeroKeepsItsSign", "TrapsAreCounted", "RegisterFileDropsAWrite")
COMPARATORS = ("swarm", "random", "ga", "svm", "rnn", "gru-lstm", "linear", "rlgru-lstm")


def results(run: Path) -> dict[str, Any]:
    """All that a run leaves, without its times."""
    summary = json.loads((run / "summary.json").read_text())
    del summary["seconds"], summary["resumed_at_cycle"]
    for finding in summary["findings"]:
        del finding["shrink_seconds"]
    rows = [line.split(",") for line in (run / "curve.csv").read_text().splitlines()]
    found = {"summary": summary, "curve": [row[:2] + row[3:] for row in rows]}
    with closing(sqlite3.connect(run / "run.db")) as store:
        found["model"] = store.execute("SELECT * FROM model ORDER BY name").fetchall()
        found["programs"] = store.execute("SELECT elf FROM programs ORDER BY rank").fetchall()
    files = [run / "coverage.dat", run / "holes.txt", *run.rglob("*.elf"), *run.rglob("*.rvscout-partial")]
    return found | {str(file.relative_to(run)): file.read_bytes() for file in files}


def finishes(arguments: list[object], out: Path, seconds: float | None = None) -> bool:
    """Starts or resumes the run, and kills it if it takes longer."""
    command = [str(word) for word in (RVSCOUT, "run", *arguments, "--resume", "--out", out)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        try:
            _, errors = process.communicate(timeout=seconds)
        except subprocess.TimeoutExpired:
            process.kill()
            return False
    if process.returncode not in (0, 1):
        raise RuntimeError(f"{' '.join(command)}\n{errors}")
    return True


def cases(folder: Path) -> list[list[object]]:
    core = tomllib.loads((ROOT / "bench/planted.toml").read_text())["demo"]
    plant("demo", core, folder / "core")
    selected = sum(1 << i for i, bug in enumerate(core["bug"]) if bug["name"] in BUGS)
    buggy = folder / "core/planted.toml"
    buggy.write_text(f"extends = 'demo'\nrtl.root = '.'\nports.tie.bug_i = {selected}\n")
    earlier = folder / "earlier"
    finishes(["--programs", 60], earlier)
    for built_first in ([buggy], ["--exact-counts"]):
        finishes([*built_first, "--programs", 1], Path(tempfile.mkdtemp(dir=folder)))
    searches: list[list[object]] = [
        ["--programs", 400],
        [buggy, "--programs", 200],
        ["--from", earlier, "--cycles", 400_000],
        [buggy, "--strategy", "swarm", "--programs", 100],
        ["--baseline", earlier / "coverage.dat", "--exact-counts", "--programs", 150],
        ["--whole-programs", "--program-cycles", 1500, "--window", 64, "--programs", 300],
    ]
    return searches + [["--strategy", name, "--programs", 120] for name in COMPARATORS]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=100, help="at least this many")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    rng = random.Random(options.seed)
    kills = in_checkpoints = runs = wrong = 0
    with tempfile.TemporaryDirectory() as scratch:
        all_cases = cases(Path(scratch))
        while kills < options.kills or runs < len(all_cases):
            arguments = [*all_cases[runs % len(all_cases)], "--seed", rng.randrange(1000)]
            runs += 1
            whole, broken = (Path(scratch) / f"{name}-{runs}" for name in ("whole", "broken"))
            began = time.monotonic()
            finishes(arguments, whole)
            patience = (time.monotonic() - began) / 2
            arguments += ["--checkpoint-every", "0.05s"]
            while not finishes([*arguments, "--jobs", rng.randint(1, 3)], broken, rng.uniform(0, patience)):
                kills += 1
                in_checkpoints += (broken / "run.db-journal").exists()
                patience *= 1.05
            expected, found = results(whole), results(broken)
            if differing := [name for name in expected | found if expected.get(name) != found.get(name)]:
                wrong += 1
                print(f"{' '.join(map(str, arguments))}: these differ: {differing}", flush=True)
    print(f"{kills} kills of {runs} runs, {in_checkpoints} leaving a checkpoint half written. {wrong} runs differ.")
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
