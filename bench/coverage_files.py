"""Times `rvscout coverage` on made-up files of each format, beside verilator_coverage and lcov."""

import argparse
import json
import os
import random
import subprocess
import tempfile
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from cli import RVSCOUT

MB = 1_000_000
RULE = "-" * 79 + "\n"
SOURCE = "    alu_result_d <= operand_a_i + operand_b_i;"


class Counts:
    """Random counts, of which it keeps the totals that rvscout must find."""

    def __init__(self) -> None:
        self.rng = random.Random(1)
        self.covered: Counter[str] = Counter()
        self.total: Counter[str] = Counter()

    def draw(self, kind: str, size: int, weight: int = 1) -> list[int]:
        counts = self.rng.choices([0, 0, 1, 7, 42, 1742, 17865], k=size)
        self.covered[kind] += weight * hit(counts)
        self.total[kind] += weight * size
        return counts


def hit(counts: list[int]) -> int:
    return len(counts) - counts.count(0)


def verilator(unit: int, counts: Counts) -> str:
    return "".join(
        f"C '\1f\2rtl/core/unit{unit}.sv\1l\2{i + 1}\1n\2{i % 40}\1page\2v_{kind}/unit{unit}\1o\2{label.format(i)}"
        f"\1h\2TOP.tb.core.u_unit{unit}' {count}\n"
        for kind, size, label in (("line", 60, "block"), ("branch", 60, "if"), ("toggle", 400, "data_q[{}]"))
        for i, count in enumerate(counts.draw(kind, size))
    )


def lcov(unit: int, counts: Counts) -> str:
    lines = "".join(f"DA:{2 * i + 1},{count}\n" for i, count in enumerate(counts.draw("line", 400)))
    arms = "".join(f"BRDA:{i // 2 * 6 + 1},0,{i % 2},{count}\n" for i, count in enumerate(counts.draw("branch", 200)))
    return f"TN:\nSF:rtl/core/unit{unit}.sv\n{lines}{arms}end_of_record\n"


def imc_summary(unit: int, counts: Counts) -> str:
    kinds = ("Block", "Expression", "Toggle", "Assertion")
    header = "name".ljust(41) + "".join(f"{kind} {of}".ljust(21) for kind in kinds for of in ("Average", "Covered"))
    text = f"{header}\n{RULE}" if unit == 0 else ""
    text += ("top" if unit == 0 else f"|--u_unit{unit}").ljust(41)
    for kind in kinds:
        covered = hit(counts.draw(kind.lower(), 20))
        text += f"{5 * covered:.2f}%".ljust(21) + f"{5 * covered:.2f}% ({covered}/20)".ljust(21)
    return text + "\n"


def imc_detail(unit: int, counts: Counts) -> str:
    def part(title: str, noun: str, drawn: list[int], row: Callable[[int, int], str]) -> str:
        return (
            f"Covered+Uncovered+Excluded+UNR {title} Detail Report, Instance Based\n\n"
            f"Instance name: tb.core.u_unit{unit}\nType name: unit{unit}\nFile name: /rtl/core/unit{unit}.sv\n"
            f"Number of covered {noun}: {hit(drawn)} of {len(drawn)}\n\n{RULE}"
            + "".join(row(i + 1, count) for i, count in enumerate(drawn))
        )

    return part(
        "Block", "blocks", counts.draw("block", 100), lambda i, n: f"{n:<7}{i:<6}{i:<6}code block{i:>14}{SOURCE}\n"
    ) + part(
        "Toggle",
        "signal bits",
        counts.draw("toggle", 400),
        lambda i, n: f"{min(n, 1):<11}" * 3 + f"data_q[{i}]".ljust(26) + "\n",
    )


def urg(unit: int, counts: Counts) -> str:
    lines, arms, signals = counts.draw("line", 100), counts.draw("branch", 40), counts.draw("toggle", 60, 8)
    text = f"Module : unit{unit}\nSCORE  LINE   TOGGLE BRANCH\n 70.00  70.00  70.00  70.00\n\n"
    text += f"Source File(s) :\n\n/rtl/core/unit{unit}.sv\n\n{RULE}"
    text += f"Line Coverage for Module : unit{unit}\n\nTOTAL {len(lines):>24} {hit(lines):>8}\n\n"
    text += "".join(f"{2 * i + 1:<11}{min(n, 1)}/1{'':10}{SOURCE}\n{2 * i + 2:<24}end\n" for i, n in enumerate(lines))
    text += f"{RULE}Toggle Coverage for Module : unit{unit}\nTotal Bits {8 * len(signals)} {8 * hit(signals)}\n\n"
    text += "".join(
        f"data{i}_q[3:0]".ljust(20) + ("Yes" if n else "No").ljust(12) * 3 + "\n" for i, n in enumerate(signals)
    )
    text += (
        f"{RULE}Branch Coverage for Module : unit{unit}\nBranches {len(arms)} {hit(arms)}\nCASE 9 40 1\n\n-1- Status\n"
    )
    return text + "".join(f"{i:<4}{'Covered' if n else 'Not Covered'}\n" for i, n in enumerate(arms)) + "\n"


def questa(unit: int, counts: Counts) -> str:
    def totals(label: str, drawn: list[int]) -> str:
        return f"    {label:<24}{len(drawn):>10}{hit(drawn):>10}{drawn.count(0):>10}    70.00%\n\n"

    statements, toggles = counts.draw("statement", 100), counts.draw("toggle", 200)
    text = "Coverage Report by instance with details\n\n" if unit == 0 else ""
    text += f"=== Instance: /tb/core/u_unit{unit}\n=== Design Unit: work.unit{unit}\n"
    text += totals("Statements", statements) + f"  File rtl/core/unit{unit}.sv\n"
    text += "".join(f"    {i + 1:<16}1{n or '***0***':>27}     {SOURCE}\n\n" for i, n in enumerate(statements))
    text += totals("Toggles", toggles) + f'{"Node":>50}      1H->0L      0L->1H  "Coverage"\n'
    return text + "".join(
        f"{f'data_q[{i}]':>50}{toggles[2 * i]:>12}{toggles[2 * i + 1]:>12}       50.00\n" for i in range(100)
    )


FORMATS: dict[str, Callable[[int, Counts], str]] = {
    "Verilator": verilator,
    "LCOV": lcov,
    "IMC summary": imc_summary,
    "IMC detail": imc_detail,
    "URG": urg,
    "Questa": questa,
}


def write(path: Path, name: str, size: int) -> dict[str, dict[str, int]]:
    counts, unit, written = Counts(), 0, 0
    with path.open("w") as file:
        while written < size:
            written += file.write(FORMATS[name](unit, counts))
            unit += 1
        if name == "Questa":
            file.write("\nTotal Coverage By Instance (filtered view): 70.00%\n")
    return {kind: {"covered": counts.covered[kind], "total": total} for kind, total in counts.total.items()}


def measure(repeats: int, *command: object) -> tuple[float, float, str]:
    """The least processor time, the peak memory in MB, and the output."""
    results = []
    for _ in range(repeats):
        with subprocess.Popen([str(word) for word in command], stdout=subprocess.PIPE, text=True) as process:
            assert process.stdout is not None
            output = process.stdout.read()
            _, status, usage = os.wait4(process.pid, 0)
        if status != 0:
            raise RuntimeError(f"{command} failed")
        results.append((usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / MB, output))
    return min(results)


def cell(size: float, result: tuple[float, float, str]) -> str:
    return f"{size / result[0]:,.0f} MB/s, {result[1]:,.0f} MB"


def compare_merging(name: str, path: Path, size: float) -> str:
    """Merges the file with itself and writes the result, here and with the format's own tool."""
    out = path.with_name("merged.dat" if name == "Verilator" else "merged.info")
    ours = measure(3, RVSCOUT, "coverage", path, path, "--out", out, "--overwrite")
    if name == "Verilator":
        theirs = measure(1, "verilator_coverage", "--write", out, path, path)
    else:
        theirs = measure(1, "lcov", "--quiet", "--rc", "lcov_branch_coverage=1", "-a", path, "-a", path, "-o", out)
    return f"| {name} | {cell(2 * size, ours)} | {cell(2 * size, theirs)} | {theirs[0] / ours[0]:.1f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[20, 200], help="in MB; merging uses the first")
    parser.add_argument("--no-peers", action="store_true")
    arguments = parser.parse_args()
    titles = [f"Show {size} MB" for size in arguments.sizes] + [f"Merge two of {arguments.sizes[0]} MB"]
    print(f"| Format | {' | '.join(titles)} |\n|{'---|' * (len(titles) + 1)}")
    peers = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "coverage.txt"
        for name in FORMATS:
            cells, merging = [], ""
            for size in arguments.sizes:
                expected = write(path, name, size * MB)
                result = measure(3, RVSCOUT, "coverage", path, "--json")
                if json.loads(result[2]) != expected:
                    raise RuntimeError(f"{name}: read {result[2]}, but wrote {expected}")
                cells.append(cell(size, result))
                if size == arguments.sizes[0] and name != "IMC summary":
                    merging = cell(2 * size, measure(3, RVSCOUT, "coverage", path, path))
                if size == arguments.sizes[0] and name in ("Verilator", "LCOV") and not arguments.no_peers:
                    peers.append(compare_merging(name, path, size))
            print(f"| {name} | {' | '.join(cells)} | {merging} |", flush=True)
    if peers:
        print("\n| Merge and write | rvscout | Its own tool | Times as fast |\n|---|---|---|---|", *peers, sep="\n")


if __name__ == "__main__":
    main()
