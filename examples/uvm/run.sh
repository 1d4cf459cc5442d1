#!/bin/bash
# Builds the UVM example with a recent Verilator, and runs it with the given plusargs.
set -euo pipefail
# shellcheck source=examples/verilate.sh
source "$(dirname "$0")/../verilate.sh"

uvm=${UVM_HOME:?set it to the folder of the UVM library}
[[ -e $uvm/uvm_pkg.sv ]] || uvm+=/src
verilate uvm --output-groups 8 -DUVM_NO_DPI "-I$uvm" "$uvm/uvm_pkg.sv" \
  "$root/sv/rvscout_rvfi_if.sv" "$root/sv/rvscout_uvm_pkg.sv" "$examples/uvm/testbench.sv"
exec "$out/Vtestbench" "$@"
