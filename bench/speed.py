"""Measures rvscout beside its peers, and prints tables for docs/measurements.md.

It uses the Verilator on the PATH, and Spike if that is on the PATH too.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import peers
from peers import seconds_of

from cli import RVSCOUT, simulate

LENGTHS = (100, 100_000)
SEED = "7001"  # no default was tuned on it


def measure(*arguments: object) -> Any:
    command = [str(RVSCOUT.with_name("rvscout_bench")), *map(str, arguments)]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def row(work: str, ours: float, peer: str = "", theirs: float | None = None) -> None:
    beside = f"{peer} {theirs:,.0f} | {ours / theirs:.1f}" if theirs else f"{peer} | "
    print(f"| {work} | {ours:,.0f} | {beside} |", flush=True)


def simulation(folder: Path, targets: list[str]) -> None:
    """With line, branch and toggle coverage, and without the kinds that came later."""
    version = subprocess.check_output(["verilator", "--version"], text=True).split()[1]
    later = [f"--no-coverage-{kind}" for kind, since in (("expr", "5.034"), ("fsm", "5.048")) if version >= since]
    for target in targets:
        file = folder / f"{target}.toml"
        file.write_text(f"extends = '{target}'\nrtl.verilator_args = {later}\n")
        result = measure("simulation", "--of", file, "--dir", folder / target, "--size", 0, *LENGTHS)
        for length, speeds in result["cycles"].items():
            programs = f"programs of {int(length):,}" if int(length) else "a run's programs"
            work = f"`{target}`, cycles a second, {programs}"
            row(work, speeds["rvscout"], "stock", speeds["stock"])
            if "exact" in speeds:
                row(work, speeds["rvscout"], "no coverage", speeds["no_coverage"])
                row(work + ", `--exact-counts`", speeds["exact"], "stock", speeds["stock"])
        ours, theirs = result["build"], result["stock_build"]
        print(f"| `{target}`, first build, seconds | {ours:.0f} | stock {theirs:.0f} | {theirs / ours:.1f} |")


def generation(folder: Path, _: list[str]) -> None:
    for length in LENGTHS:
        speed = measure("generator", "--of", "ibex", "--size", length)["instructions"]
        row(f"Instructions generated a second in memory, programs of {length:,}", speed)
        count = 2_000_000 // length
        command = ["gen", "ibex", "--count", str(count), "--length", str(length), "--jobs", "1"]
        seconds = seconds_of([RVSCOUT, *command, "--seed", SEED, "--out", f"gen{length}"], folder)
        for peer in (peers.rvgen, peers.aapg):
            (work := folder / f"{peer.__name__}{length}").mkdir()
            theirs = peer(max(1, 20_000 // length), length, work)
            row(f"Through `gen`, programs of {length:,}", count * length / seconds, peer.__name__, theirs)


def reference_model(folder: Path, _: list[str]) -> None:
    for length in LENGTHS:
        speed = measure("model", "--of", "rv32imc", "--size", length)["instructions"]
        row(f"Reference model, instructions a second, programs of {length:,}", speed)
    # A program long enough to outweigh start-up, which a tiny one measures and takes off.
    commands: dict[str, list[str | Path]] = {"ours": [RVSCOUT, "iss"], "spike": ["spike", "--isa=rv32imc"]}
    for name, length in (("long", 5_000_000), ("tiny", 1)):
        seconds_of([RVSCOUT, "gen", "--isa", "rv32imc", "--length", str(length), "--out", name], folder)
    output = subprocess.check_output([RVSCOUT, "iss", folder / "long/program_00000.elf"], text=True)
    steps = int(re.findall(r"\d+", output)[0])

    def speed_of(command: list[str | Path]) -> float:
        long, tiny = (
            min(seconds_of([*command, f"{name}/program_00000.elf"], folder) for _ in range(3))
            for name in ("long", "tiny")
        )
        return steps / (long - tiny)

    spike = speed_of(commands["spike"]) if shutil.which("spike") else None
    row("Through `iss`, loading included", speed_of(commands["ours"]), "Spike" if spike else "", spike)


def network(_: Path, __: list[str]) -> None:
    # The batch, and the numbers of inputs, units and outputs.
    shapes = {"`scout`": (4, 192, 48, 64), "`rlgru-lstm`": (8, 128, 128, 1), "a batch of 64": (64, 128, 128, 1)}
    for name, shape in shapes.items():
        ours, theirs = measure("network", "--size", *shape), peers.pytorch(*shape)
        for work in ("inference", "training"):
            row(f"Network {work}, steps a second, {name}", ours[work], "PyTorch", theirs[work])


def whole_runs(folder: Path, targets: list[str]) -> None:
    def speed(target: str, strategy: str, jobs: int) -> float:
        options = ["--strategy", strategy, "--seed", SEED, "--time", "3s", "--jobs", jobs]
        summary = simulate(folder / "run", "run", target, *options)
        return float(summary["cycles"] / summary["seconds"])

    for target in targets:
        for strategy in ("swarm", "scout"):
            work = f"`run {target} --strategy {strategy}`, cycles a second with two workers"
            row(work, speed(target, strategy, 2), "one worker", speed(target, strategy, 1))
        command: list[str | Path] = [RVSCOUT, "run", target, "--programs", "1", "--out", "run", "--overwrite"]
        start = min(seconds_of(command, folder) for _ in range(3))
        print(f"| `run {target} --programs 1`, seconds | {start:.2f} | | |")


PARTS: dict[str, Callable[[Path, list[str]], None]] = {
    part.__name__: part for part in (simulation, generation, reference_model, network, whole_runs)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--targets", nargs="+", default=["picorv32", "ibex", "vexriscv"])
    arguments = parser.parse_args()
    print(subprocess.check_output(["verilator", "--version"], text=True))
    print("| Work | rvscout | Peer | Times |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as name:
        # An empty cache makes the first build a first build.
        os.environ["RVSCOUT_CACHE"] = name + "/cache"
        for part in arguments.parts:
            PARTS[part](Path(name), arguments.targets)


if __name__ == "__main__":
    main()
