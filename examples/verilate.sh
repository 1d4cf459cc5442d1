# shellcheck shell=bash
# What both examples' run.sh share. They work from a checkout and from an installed package.
#   RTL           a folder with the demo core's sources
#   RVSCOUT_LIB   the folder of librvscout.so
#   OUT           where to build; GNU make needs a path with no spaces
examples=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
root=$(dirname "$examples")

find_library() {
  for dir in "$root/build" "$root"/../../{lib,lib64,lib/*}; do
    if [[ -e $dir/librvscout.so ]]; then
      realpath "$dir"
      return
    fi
  done
  echo "Cannot find librvscout.so. Run make in $root, or set RVSCOUT_LIB to its folder." >&2
  return 2
}

# Takes the example's name, and then its own options and sources. Sets `out`, which then holds Vtestbench.
verilate() {
  local library rtl=${RTL:-$root/rtl}
  library=${RVSCOUT_LIB:-$(find_library)}
  out=$(realpath -m "${OUT:-${RVSCOUT_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/rvscout}/examples/$1}")
  shift
  mkdir -p "$out"
  ln -sfn "$(realpath "$library")" "$out/lib"
  echo "Building in $out" >&2
  # The examples run for a moment, so optimising them would cost more time than it saves.
  verilator --binary -j "$(nproc)" --no-MMD --top-module testbench --Mdir "$out" -Wno-fatal -Wno-lint -Wno-style \
    -MAKEFLAGS "OPT_FAST=-O0 OPT_GLOBAL=-O0 CXX=${CXX:-g++} LINK=${CXX:-g++} AR=ar" \
    -LDFLAGS "-L$out/lib -Wl,-rpath,$out/lib -lrvscout" \
    -y "$rtl" "$rtl/demo_pkg.sv" "$root/sv/rvscout_pkg.sv" "$examples/demo_dut.sv" "$@" >"$out/build.log"
}
