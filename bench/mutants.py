"""Faults that Yosys chooses, and the cycles that each generator needs to find them."""

import os
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import outside

from cli import simulate, sources_of

CYCLES = 200_000
MUTANTS = 110  # of each core
STRATEGIES = ("scout", "swarm", "random")


@dataclass
class Core:
    target: str
    top: str
    read: str  # Yosys's commands, with {} for the folder of the sources
    outputs: str  # the real ones: only the logic that they depend on is mutated, and so no trace logic
    isa: str
    traps: bool


CORES = (
    Core(
        "picorv32",
        "picorv32",
        "read_verilog -sv -DRISCV_FORMAL {}/picorv32.v; chparam -set COMPRESSED_ISA 1 -set ENABLE_MUL 1 "
        "-set ENABLE_DIV 1 -set PROGADDR_RESET 32'h80000000 picorv32",
        "o:mem_valid o:mem_addr o:mem_wdata o:mem_wstrb %% ",
        "rv32imc",
        traps=False,
    ),
    Core(
        "vexriscv",
        "VexRiscv",
        "read_verilog {}/VexRiscv_Full.v; setattr -set keep 1 w:lastStage* w:CsrPlugin_interruptJump",
        "o:*",
        "rv32im",
        traps=True,
    ),
)


def mutate(core: Core, seed: int, folder: Path) -> None:
    """Writes mutants.v, in which the input `mutant` selects a fault, or none if it is 0."""
    prepare = f"{core.read.format(sources_of(core.target))}; prep -flatten -top {core.top}; write_rtlil plain.il"
    listing = f"mutate -list {2 * MUTANTS} -seed {seed} -o all.ys {core.outputs} %ci*"
    subprocess.run(["yosys", "-q", "-q", "-p", f"{prepare}; {listing}"], cwd=folder, check=True)
    # Behind a select input, a fault in a clock would be a race even when it is off.
    commands = [
        line for line in (folder / "all.ys").read_text().splitlines() if not re.search(r"-port \S*(CLK|ARST)", line)
    ]
    chosen = [line.replace("mutate", f"mutate -ctrl mutant 8 {i + 1}", 1) for i, line in enumerate(commands[:MUTANTS])]
    if len(chosen) < MUTANTS:
        raise RuntimeError(f"Yosys offers only {len(chosen)} faults")
    (folder / "chosen.ys").write_text("\n".join(["read_rtlil plain.il", *chosen, "write_verilog -noattr mutants.v\n"]))
    subprocess.run(["yosys", "-q", "-q", "chosen.ys"], cwd=folder, check=True)


def check_mutant(core: Core, number: int, programs: Path, folder: Path) -> int | None:
    """The cycle in which it is found."""
    target = folder / f"{number}.toml"
    target.write_text(
        f"extends = '{core.target}'\nports.tie.mutant = {number}\n"
        "[rtl]\nroot = '.'\nfiles = ['mutants.v']\nparameters = false\n"
        "verilator_args = ['--no-coverage', '--no-assert']\n"
    )
    options = ["--cycles", CYCLES, "--fail-fast", "--jobs", 1, "--max-instructions", CYCLES, "--no-diagnosis"]
    findings = simulate(folder / f"out{number}", "check", target, programs, *options)["findings"]
    return int(findings[0]["first_cycle"]) if findings and findings[0]["first_cycle"] <= CYCLES else None


def make_programs(core: Core, name: str, seed: int, programs: Path) -> Any:
    """Leaves only programs that pass on the original RTL. Returns the summary of running them there."""
    out = programs.with_name(f"{name}-original")
    if name in STRATEGIES:
        options = ["--strategy", name, "--seed", seed, "--cycles", CYCLES, "--save-programs", programs]
        return simulate(out, "run", core.target, *options)
    if not programs.exists():
        programs.mkdir()
        getattr(outside, name)(core.isa, core.traps, seed, programs)
    tried = simulate(out, "check", core.target, programs, "--max-instructions", CYCLES // 4)
    failed = re.findall(r"(?m)^FAIL (.*\.elf): ", tried["output"])
    print(f"{core.target}: {tried['programs'] - len(failed)} of {name}'s {tried['programs']} programs pass", flush=True)
    for path in failed:
        Path(path).unlink()
    summary = simulate(out, "check", core.target, programs, "--cycles", CYCLES)
    if summary["cycles"] < CYCLES:
        raise RuntimeError(f"{name}'s programs last only {summary['cycles']} cycles")
    return summary


def cycles_to_cover(summary: Any, goal: int) -> int | None:
    return next((int(row["cycles"]) for row in summary["curve"] if int(row["code"]) >= goal), None)


def measure(folder: Path, seed: int, own: dict[str, Path]) -> None:
    """`own` names further generators, each with a folder that has a folder of ELF files for each core."""
    found: dict[str, list[int | None]] = {name: [] for name in (*STRATEGIES, "aapg", "rvgen", *own)}
    summaries = {}
    for core in CORES:
        (work := folder / core.target).mkdir()
        mutate(core, seed, work)
        for name, cycles in found.items():
            programs = work / name
            if name in own:
                programs.mkdir()
                for path in (own[name] / core.target).glob("*.elf"):
                    (programs / path.name).symlink_to(path.resolve())
            summaries[core.target, name] = make_programs(core, name, seed, programs)
            if check_mutant(core, 0, programs, work) is not None:
                raise RuntimeError(f"{core.target} fails {name}'s programs with no fault selected")
            with ThreadPoolExecutor(os.cpu_count()) as pool:
                runs = [pool.submit(check_mutant, core, i + 1, programs, work) for i in range(MUTANTS)]
            cycles += [run.result() for run in runs]
    report(found, summaries)


def report(found: dict[str, list[int | None]], summaries: dict[tuple[str, str], Any]) -> None:
    def number(value: int | None) -> str:
        return "never" if value is None else f"{value:,}"

    findable = sum(any(cycle is not None for cycle in cycles) for cycles in zip(*found.values(), strict=True))
    print(f"\nOf {len(found['scout'])} mutants, some generator finds {findable}.\n")
    print("| Generator | Found | Missed | Cycles to its last | `scout`'s cycles to as many |\n|---|---|---|---|---|")
    ours = sorted(cycle for cycle in found["scout"] if cycle is not None)
    for name, cycles in found.items():
        theirs = sorted(cycle for cycle in cycles if cycle is not None)
        as_many = ours[len(theirs) - 1] if len(theirs) <= len(ours) else None
        print(f"| {name} | {len(theirs)} | {findable - len(theirs)} | {theirs[-1]:,} | {number(as_many)} |")
    print("\n| Core | Generator | Code points | Its cycles to those | `scout`'s cycles |\n|---|---|---|---|---|")
    for (target, name), summary in summaries.items():
        goal = summary["coverage"]["code"]["covered"]
        both = " | ".join(number(cycles_to_cover(each, goal)) for each in (summary, summaries[target, "scout"]))
        print(f"| `{target}` | {name} | {goal:,} | {both} |")
