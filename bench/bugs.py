"""Measures how well rvscout finds bugs, and prints tables for docs/measurements.md."""

import argparse
import tempfile
from pathlib import Path

import mutants
import planted


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=["planted", "mutants"], default=["planted", "mutants"])
    parser.add_argument("--seed", type=int, default=7001, help="no default was tuned on 7001")
    parser.add_argument("--keep", type=Path, help="a new folder to work in, which is kept")
    parser.add_argument(
        "--also", nargs="+", type=Path, default=[], help="another generator's programs, as NAME/CORE/*.elf"
    )
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = (arguments.keep or Path(name)).resolve()
        folder.mkdir(exist_ok=True)
        if "planted" in arguments.parts:
            planted.measure(folder, arguments.seed)
        if "mutants" in arguments.parts:
            mutants.measure(folder, arguments.seed, {path.name: path for path in arguments.also})


if __name__ == "__main__":
    main()
