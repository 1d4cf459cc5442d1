#!/bin/bash
# Installs the Debian or Ubuntu packages of each named group that are missing.
set -euo pipefail

declare -A groups=(
  [build]="g++ cmake ninja-build verilator python3-pip libcereal-dev libcli11-dev libdnnl-dev libeigen3-dev
           libelf-dev libfmt-dev liblinear-dev liblz4-dev libpugixml-dev libsqlite3-dev libsqlitecpp-dev
           libtomlplusplus-dev libxxhash-dev nlohmann-json3-dev robin-map-dev zlib1g-dev"
  [test]="libgtest-dev libgmock-dev binutils-riscv64-unknown-elf gtkwave qemu-system-misc python3-venv
          iverilog lcov chromium slurmctld slurmd slurm-client munge man-db qemu-user xz-utils"
  [package]="dpkg-dev file patchelf"
  [bugs]="gcc-riscv64-unknown-elf yosys"
  [lint]="git clang-format clang-tidy shellcheck eslint"
)

missing=()
for group in "$@"; do
  for package in ${groups[$group]}; do
    # These two often come from elsewhere, in a newer version.
    if [[ $package == verilator ]] && command -v verilator >/dev/null; then continue; fi
    if [[ $package == qemu-system-misc ]] && command -v qemu-system-riscv32 >/dev/null; then continue; fi
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
done
((${#missing[@]})) || exit 0

as_root=(env)
((EUID == 0)) || as_root=(sudo env)
if ! command -v apt-get >/dev/null || ! "${as_root[@]}" true; then
  echo "Install these packages, or your system's equivalents, and then run: cmake --preset release && cmake --build build" >&2
  echo "  ${missing[*]}" >&2
  exit 1
fi
echo "Installing: ${missing[*]}"
"${as_root[@]}" apt-get update -qq || echo "Some package lists are out of date." >&2
"${as_root[@]}" DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
