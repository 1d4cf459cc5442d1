"""Times every command on a small input, a usual one and one ten times that, to show any slow corner."""

import argparse
import os
import shutil
import subprocess
import tempfile
import time
import tomllib
from collections.abc import Iterator
from pathlib import Path

from planted import plant

from cli import ROOT, RVSCOUT, sources_of

SEED = "9001"  # nothing was tuned on it
SCALES = {"Small": 0.01, "Usual": 1.0, "Ten times": 10.0}
Step = tuple[str, list[object]]


def timed(arguments: list[object], folder: Path) -> str:
    """Seconds on the clock, and the peak memory of the largest process."""
    began = time.perf_counter()
    with tempfile.TemporaryFile("w+") as log:
        process = subprocess.Popen([RVSCOUT, *map(str, arguments)], cwd=folder, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        if os.waitstatus_to_exitcode(status) not in (0, 1):
            log.seek(0)
            raise RuntimeError(f"{arguments}\n{log.read()}")
    return f"{time.perf_counter() - began:.2f} s, {usage.ru_maxrss // 1024} MB"


def wide_core(folder: Path, scale: float) -> None:
    """The demo core, with more sources beside it and a longer target file."""
    shutil.copytree(sources_of("demo") / "rtl", folder / "rtl")
    for i in range(round(100 * scale)):
        body = "".join(f"  assign o[{bit}] = i[{bit}] ^ i[{(bit * 7 + i) % 200}];\n" for bit in range(200))
        (folder / f"rtl/unit{i}.sv").write_text(
            f"module unit{i}(input [199:0] i, output [199:0] o);\n{body}endmodule\n"
        )
    waivers = ", ".join(f"{{ points = 'toggle *.w{i}[*', reason = '' }}" for i in range(round(100 * scale)))
    (folder / "wide.toml").write_text(f"extends = 'demo'\nrtl.root = '.'\ncoverage.exclude = [{waivers}]\n")


def steps(folder: Path, scale: float) -> Iterator[Step]:
    """Each says what its usual input is. Those with no name only prepare the next."""

    def times(usual: int) -> int:
        return max(1, round(usual * scale))

    seed = ["--seed", SEED]
    yield "`run ibex`, 2 million cycles", ["run", "ibex", *seed, "--cycles", times(2_000_000), "--out", "run"]
    yield "`run --resume` of that run, which has ended", ["run", "--resume", "--out", "run"]
    yield "`run --from` it, for one program", ["run", "ibex", "--from", "run", "--programs", 1, "--out", "next"]
    yield "`report` of it", ["report", "run"]
    yield "`suite` of it", ["suite", "run"]
    yield "`coverage`, merging 10 of its files", ["coverage", *["run/coverage.dat"] * times(10), "--out", "all.dat"]
    yield "`gen`, 1,000 programs", ["gen", *seed, "--count", times(1000), "--out", "many"]
    yield "`check` of those", ["check", "demo", "many", "--out", "checked"]
    long = "long/program_00000.elf"
    yield (
        "`gen`, one program of 500,000",
        ["gen", "--isa", "rv32imc", *seed, "--length", times(500_000), "--out", "long"],
    )
    yield "`check` of that", ["check", "demo", long, "--out", "checked-long"]
    yield "`iss` of that, with a trace", ["iss", long, "--out", "a.txt"]
    yield "", ["iss", long, "--out", "b.log", "--format", "spike"]
    yield "`compare` of two such traces", ["compare", "a.txt", "b.log"]
    yield "`testbench` with that program", ["testbench", "demo", long, "--out", "tb"]
    yield (
        "`study`, 200,000 cycles",
        ["study", "demo", "--strategies", "scout,swarm", "--seeds", 2, "--cycles", times(200_000)],
    )
    wide_core(folder, scale)
    sources = ["rtl/demo_pkg.sv", *sorted(str(path) for path in folder.glob("rtl/*.sv") if path.stem != "demo_pkg")]
    yield "", ["init", "--top", "demo_core", *sources, "--out", "built.toml"]
    yield "`init` among 100 other modules", ["init", "--top", "demo_core", *sources]
    yield "", ["run", "wide.toml", "--programs", 1, "--out", "built"]
    yield "`run` of one program, with 100 waivers", ["run", "wide.toml", "--programs", 1, "--out", "wide"]
    plant("demo", tomllib.loads((ROOT / "bench/planted.toml").read_text())["demo"], folder / "bug")
    (folder / "bug/a.toml").write_text("extends = 'demo'\nrtl.root = '.'\nports.tie.bug_i = 7\n")
    yield "", ["run", "bug/a.toml", "--programs", 1, "--out", "built", "--overwrite"]
    yield (
        "`run` with three bugs, 1,000 programs",
        ["run", "bug/a.toml", *seed, "--programs", times(1000), "--out", "bugs"],
    )
    yield "`replay` of a finding", ["replay", "bugs/findings/1"]


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    rows: dict[str, list[str]] = {}
    for scale in SCALES.values():
        with tempfile.TemporaryDirectory() as name:
            timed(["run", "ibex", "--programs", 1, "--out", "built-ibex"], Path(name))
            timed(["run", "demo", "--programs", 1, "--out", "built-demo"], Path(name))
            for title, arguments in steps(Path(name), scale):
                rows.setdefault(title, []).append(timed(arguments, Path(name)))
    print(f"| Command, and its usual input | {' | '.join(SCALES)} |\n|---|---|---|---|")
    for title, cells in rows.items():
        if title:
            print(f"| {title} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
