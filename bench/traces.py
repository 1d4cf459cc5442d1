"""Times the writing and reading of traces beside Spike, and prints a table for docs/measurements.md.

Spike must be on the PATH. Each time is processor time, the least of several runs, less that of the
same command on a tiny program.
"""

import argparse
import re
import resource
import subprocess
import tempfile
from pathlib import Path

from cli import RVSCOUT

ISA = "rv32imc"
FORMATS = ("rvfi", "spike", "csv")
Command = list[str | Path]


def processor_seconds(command: Command, folder: Path) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def commands() -> dict[str, tuple[Command, int]]:
    """By what each does: the command, and how many traces it writes or reads."""
    program = "program_00000.elf"
    spike: Command = ["spike", f"--isa={ISA}", "--log-commits", "--log=real.log", program]
    table: dict[str, tuple[Command, int]] = {
        "Spike writes its commit log": (spike, 1),
        "`iss` with no trace": ([RVSCOUT, "iss", program], 1),
    }
    for name in FORMATS:
        table[f"`iss --out`, {name}"] = ([RVSCOUT, "iss", program, "--out", name, "--format", name], 1)
    for name, file in (("rvfi", "rvfi"), ("Spike's own log", "real.log"), ("csv", "csv")):
        table[f"`compare`, {name}, for each of the two"] = ([RVSCOUT, "compare", file, file], 2)
        table[f"`iss --check`, {name}"] = ([RVSCOUT, "iss", program, "--check", file], 1)
    return table


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--length", type=int, default=2_000_000, help="instructions in the program's body")
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        long, tiny = Path(name, "long"), Path(name, "tiny")
        for folder, length in ((long, arguments.length), (tiny, 1)):
            generate: Command = [RVSCOUT, "gen", "--isa", ISA, "--length", str(length), "--seed", "7001"]
            subprocess.run([*generate, "--out", folder], check=True, capture_output=True)
        output = subprocess.check_output([RVSCOUT, "iss", long / "program_00000.elf"], text=True)
        steps = int(re.findall(r"\d+", output)[0])

        # In rounds, so that a change in the machine's load meets every command.
        times: dict[tuple[str, Path], float] = {}
        for _ in range(arguments.repeats):
            for work, (command, _count) in commands().items():
                for folder in (long, tiny):
                    seconds = processor_seconds(command, folder)
                    times[work, folder] = min(seconds, times.get((work, folder), seconds))

    speeds = {work: count * steps / (times[work, long] - times[work, tiny]) for work, (_, count) in commands().items()}
    spike = next(iter(speeds.values()))
    print(f"| On {steps:,} instructions | Millions a second | Times Spike |\n|---|--:|--:|")
    for work, speed in speeds.items():
        print(f"| {work} | {speed / 1e6:.2f} | {speed / spike:.1f} |")


if __name__ == "__main__":
    main()
