#!/bin/bash
# scripts/fuzz.sh [SECONDS [HARNESS...]]: fuzzes each harness in turn. See docs/fuzzing.md.
set -euo pipefail
cd "$(dirname "$0")/.."

seconds=${1:-60}
harnesses=("${@:2}")
[[ $# -gt 1 ]] || mapfile -t harnesses < <(ls tests/fuzz/inputs)
fuzzer=build/sanitize/rvscout_fuzz
if [[ ! -x $fuzzer ]]; then
  echo "First run: cmake --preset sanitize && cmake --build --preset sanitize --target rvscout_fuzz" >&2
  exit 2
fi

# The parser's own sources, whose string literals make its dictionary.
declare -A sources=(
  [target]="src/design/target src/arch src/gen" [assembly]=src/arch/isa [elf]=src/arch/program
  [schedule]=src/arch/program [trace]=src/check/trace [coverage]=src/coverage/formats [run]=src/report
  [file_list]=src/design/attach [verilated]=src/sim/verilator/fast
)
declare -A seeds=([target]=targets [coverage]=tests/coverage/files)

status=0
for name in "${harnesses[@]}"; do
  dir=build/sanitize/fuzzing/$name
  read -ra read_from <<< "${sources[$name]:?is not a harness}"
  mkdir -p "$dir/corpus"
  grep -rohP '"[ !#-\[\]-z|~]{2,32}"' "${read_from[@]}" | grep -v '\.hpp' | sort -u > "$dir/dictionary"
  scratch=$(mktemp -d)
  if ! UBSAN_OPTIONS=print_stacktrace=1 "$fuzzer" --harness="$name" --scratch="$scratch" -max_total_time="$seconds" \
    -max_len=8192 -timeout=60 -rss_limit_mb=2048 -dict="$dir/dictionary" -artifact_prefix="$dir/" -close_fd_mask=2 \
    "$dir/corpus" "tests/fuzz/inputs/$name" ${seeds[$name]:+"${seeds[$name]}"} > "$dir/log" 2>&1; then
    status=1
    echo "$name: FAILED, see $dir/log"
  fi
  rm -rf "$scratch"
  sed -n "s/^#\([0-9]*\)\sDONE *cov: \([0-9]*\).*/$name: \1 inputs, \2 edges/p" "$dir/log"
done
exit $status
