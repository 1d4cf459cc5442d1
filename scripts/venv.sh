#!/bin/bash
# Installs one group of Python tools into build/venv.
set -euo pipefail

declare -A groups=(
  [lint]="mypy==2.5.0 ruff==0.17.8"
  [peers]="torch==2.16.0 numpy aapg==2.4.2 pytz rvgen==0.2.0"
)

[[ -x build/venv/bin/pip ]] || python3 -m venv build/venv
read -ra packages <<<"${groups[$1]}"
build/venv/bin/pip install --quiet --disable-pip-version-check "${packages[@]}"
