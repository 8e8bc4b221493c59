#!/usr/bin/env bash
# Usage: unshare -nm one_node_slurm.sh COMMAND...
# Runs the command beside a SLURM of one node, which sees only loopback and a private /etc/slurm.
set -euo pipefail

state=$(mktemp -d)
chmod 755 "$state"
daemons=()
trap 'kill "${daemons[@]}"; wait; rm -rf "$state"' EXIT

ip link set lo up
ip address add 127.0.0.2/8 dev lo
mkdir "$state/etc" "$state/controller" "$state/node"
mount --bind "$state/etc" /etc/slurm
host=$(hostname -s)
cat >/etc/slurm/slurm.conf <<CONFIG
ClusterName=test
SlurmctldHost=$host(127.0.0.1)
SlurmUser=root
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=$state/munge.socket
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_Core_Memory
SchedulerParameters=batch_sched_delay=0
JobAcctGatherType=jobacct_gather/linux
JobAcctGatherFrequency=1
JobAcctGatherParams=OverMemoryKill
MailProg=/bin/true
JobCompType=jobcomp/filetxt
JobCompLoc=$PWD/slurm-jobs.txt
StateSaveLocation=$state/controller
SlurmdSpoolDir=$state/node
SlurmctldPidFile=$state/controller.pid
SlurmdPidFile=$state/node.pid
SlurmdParameters=config_overrides
NodeName=$host NodeAddr=127.0.0.1 CPUs=2 RealMemory=8000
PartitionName=main Nodes=ALL Default=YES State=UP
CONFIG

head -c 128 /dev/urandom >"$state/munge.key"
chmod 400 "$state/munge.key"
munged --foreground --force --key-file="$state/munge.key" --socket="$state/munge.socket" \
    --pid-file="$state/munge.pid" --seed-file="$state/munge.seed" 2>munged.log &
daemons+=($!)
for _ in $(seq 100); do [ -S "$state/munge.socket" ] && break || sleep 0.1; done
slurmctld -D 2>slurmctld.log &
daemons+=($!)
slurmd -D 2>slurmd.log &
daemons+=($!)
for _ in $(seq 100); do [ "$(sinfo -h -o %t)" = idle ] && break || sleep 0.3; done

timeout 900 "$@"
