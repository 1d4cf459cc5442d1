#!/bin/bash
# Runs every linter. `make lint` prepares what this needs.
set -euo pipefail

git ls-files -z '*.cpp' '*.hpp' '*.h' | xargs -0 clang-format --dry-run --Werror
git ls-files -z '*.sh' .ci/run | xargs -0 shellcheck
# Two classes of one name would silently share their inline members. Two folders have namespaces of their own.
if git grep -hoP '^(struct|class) \K\w+(?=[^;]*\{)' -- 'src/*.hpp' ':!src/sim/verilator/fast' ':!src/sim/language' |
  sort | uniq -d | grep .; then
  echo "More than one header defines each of these classes." >&2
  exit 1
fi
verilator --lint-only -Wall -Irtl --top-module demo_core rtl/demo_pkg.sv rtl/demo_core.sv
NODE_PATH=/usr/share/nodejs eslint --format unix web
build/venv/bin/ruff check --quiet
build/venv/bin/ruff format --quiet --check
build/venv/bin/mypy --no-error-summary bench
# harness.cpp compiles only beside a model, as the tests do.
git ls-files -z 'src/*.cpp' 'tests/*.cpp' 'bench/*.cpp' | xargs -0 -n 1 -P "$(nproc)" clang-tidy -p build --quiet 2>&1 |
  sed '/warnings\? generated/d'
echo "Lint passed."
