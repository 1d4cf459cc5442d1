#!/bin/bash
# Builds the DPI example with Verilator, and runs it with the given plusargs.
set -euo pipefail
# shellcheck source=examples/verilate.sh
source "$(dirname "$0")/../verilate.sh"

verilate dpi "$examples/dpi/testbench.sv"
exec "$out/Vtestbench" "$@"
