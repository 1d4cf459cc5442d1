#!/bin/bash
# Runs a command beside a private one-node Slurm on loopback, and then stops that Slurm:
#   scripts/slurm.sh build/rvscout run --launcher slurm
# It needs Debian's slurmctld, slurmd, slurm-client and munge, and leaves the system's own alone.
set -euo pipefail
PATH=$PATH:/usr/sbin

dir=$(mktemp -d)
daemons=()
stop() {
  for ((i = ${#daemons[@]} - 1; i >= 0; i--)); do
    kill "${daemons[i]}" 2>/dev/null || true
    wait "${daemons[i]}" || true
  done
  rm -rf "$dir"
}
trap stop EXIT

await() {
  for _ in {1..600}; do
    "$@" && return
    sleep 0.1
  done
  echo "Slurm did not start:" >&2
  tail "$dir"/*.log >&2
  exit 3
}

port=$((20000 + 2 * (RANDOM % 5000)))
export SLURM_CONF=$dir/slurm.conf
cat >"$SLURM_CONF" <<CONF
ClusterName=rvscout
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=$port
SlurmdPort=$((port + 1))
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
AuthInfo=socket=$dir/munge.socket
StateSaveLocation=$dir
SlurmdSpoolDir=$dir
SlurmctldPidFile=$dir/slurmctld.pid
SlurmdPidFile=$dir/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
DefMemPerCPU=500
SlurmdParameters=config_overrides
ReturnToService=2
MailProg=/bin/true
NodeName=localhost NodeAddr=127.0.0.1 CPUs=${SLURM_SLOTS:-8} RealMemory=$((500 * ${SLURM_SLOTS:-8}))
PartitionName=all Nodes=ALL Default=YES
CONF

(umask 077 && head -c 128 /dev/urandom >"$dir/munge.key")
munged --foreground --force --key-file "$dir/munge.key" --socket "$dir/munge.socket" \
  --pid-file "$dir/munge.pid" --seed-file "$dir/munge.seed" &>"$dir/munged.log" &
daemons+=($!)
await test -S "$dir/munge.socket"
slurmctld -D &>"$dir/slurmctld.log" &
daemons+=($!)
slurmd -D -N localhost &>"$dir/slurmd.log" &
daemons+=($!)
# shellcheck disable=SC2016
await bash -c '[[ $(sinfo -h -o %t 2>/dev/null) == idle ]]'

"$@"
