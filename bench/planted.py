"""How soon each planted bug is found, and how far it is shrunk."""

import shutil
import statistics
import tomllib
from pathlib import Path
from typing import Any

from cli import ROOT, simulate, sources_of


def plant(name: str, core: Any, folder: Path) -> None:
    sources = sources_of(name)
    shutil.copytree(sources / "rtl", folder / "rtl")
    for entry in sources.iterdir():
        if entry.name != "rtl":
            (folder / entry.name).symlink_to(entry)
    bugs = [bug | {"to": bug["to"].replace("BUG", f"{core['top']}.bug_i[{i}]")} for i, bug in enumerate(core["bug"])]
    for edit in core["wiring"] + bugs:
        text = (folder / edit["file"]).read_text()
        if edit["from"] not in text:
            raise ValueError(f"{edit['file']} lacks: {edit['from']}")
        (folder / edit["file"]).write_text(text.replace(edit["from"], edit["to"], 1))


def measure(folder: Path, seed: int) -> None:
    print("| Core | Bug | Cycles to find | Seconds | Instructions | Seconds to shrink | Finding |")
    print("|---|---|---|---|---|---|---|")
    findings, seconds, missed = [], [], 0
    for name, core in tomllib.loads((ROOT / "bench/planted.toml").read_text()).items():
        plant(name, core, folder / name)

        def run(selected: int, *budget: object, name: str = name) -> Any:
            target = folder / name / "planted.toml"
            target.write_text(f"extends = '{name}'\nrtl.root = '.'\nports.tie.bug_i = {selected}\n")
            return simulate(folder / f"{name}-{selected:x}", "run", target, "--seed", seed, "--fail-fast", *budget)

        if run(0, "--programs", 300)["findings"]:
            raise RuntimeError(f"{name} fails with no bug selected")
        for i, bug in enumerate(core["bug"]):
            summary = run(1 << i, "--time", "2m")
            if not summary["findings"]:
                missed += 1
                print(f"| `{name}` | {bug['name']} | missed | | | | |", flush=True)
                continue
            findings.append(first := summary["findings"][0])
            seconds.append(summary["seconds"])
            figures = f"{first['first_cycle']:,} | {seconds[-1]:.1f} | {first['instructions']}"
            print(
                f"| `{name}` | {bug['name']} | {figures} | {first['shrink_seconds']:.1f} | {first['title']} |",
                flush=True,
            )
    sizes = [finding["instructions"] for finding in findings]
    print(f"\nFound {len(findings)} and missed {missed}. The slowest took {max(seconds):.1f} s, shrinking included.")
    short = sum(size <= 12 for size in sizes)
    print(f"The median has {statistics.median(sizes)} instructions, and {short} have at most 12.")
    print(f"The longest shrinking took {max(finding['shrink_seconds'] for finding in findings):.1f} s.\n")
