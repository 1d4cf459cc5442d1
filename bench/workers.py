"""How busy one learner keeps many workers, with a stand-in simulator that sleeps."""

import argparse
import json
import tempfile
from pathlib import Path

from cli import RVSCOUT, simulate

# It sleeps for half to one and a half times the mean, and logs when it began and ended.
# The report has 20,000 lines, and comes in 50 versions.
SCRIPT = """\
began=$(date +%s.%N)
sleep "$(awk -v s="$2" -v mean="$3" 'BEGIN { print mean * (0.5 + s % 1000 / 1000) }')"
"$4" iss --target demo "$1" --out trace.txt
cp "$5/report$(($2 % 50)).info" report.info
echo "$began $(date +%s.%N)" >>"$5/times"
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=200)
    parser.add_argument("--seconds", type=float, default=10)
    parser.add_argument("--rounds", type=int, default=30)
    parser.add_argument("--launcher")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "stand-in.sh").write_text(SCRIPT)
        for number in range(50):
            lines = "".join(f"DA:{i},{int((i * 7 + number) % (3 + i % 97) == 0)}\n" for i in range(1, 20_001))
            (folder / f"report{number}.info").write_text(f"SF:a.sv\n{lines}end_of_record\n")
        run = ["sh", "{here}/stand-in.sh", "{elf}", "{seed}", str(options.seconds), str(RVSCOUT), "{here}"]
        (folder / "target.toml").write_text(
            "extends = 'demo'\ngenerator.ban = ['csr', 'illegal', 'mode', 'pmp']\n"
            f"simulator = {{ run = {json.dumps(run)}, coverage = 'report.info' }}\n"
        )
        launcher = ["--launcher", options.launcher] if options.launcher else []
        sizes = ["--jobs", options.jobs, "--window", 3 * options.jobs, "--programs", options.rounds * options.jobs]
        summary = simulate(folder / "out", "run", folder / "target.toml", *sizes, *launcher)
        # The first two are the self-test's.
        spans = [[float(time) for time in line.split()] for line in (folder / "times").read_text().splitlines()[2:]]
    first, last = min(span[0] for span in spans), max(span[1] for span in spans)
    busy = sum(end - begin for begin, end in spans) / (options.jobs * (last - first))
    print(f"{summary['programs']} programs in {last - first:.0f} s: {options.jobs} workers were {busy:.1%} busy")


if __name__ == "__main__":
    main()
