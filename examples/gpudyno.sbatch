#!/usr/bin/env bash
# Measures the fabric of a Slurm allocation, then looks for a slow node.
# Usage: sbatch --nodes 16 gpudyno.sbatch --network 8x400Gbps     (or --instance TYPE; any other flags of `run`)
# GPUDYNO is the launcher of the tarball or the checkout, at a path that every node has.
#SBATCH --job-name gpudyno
#SBATCH --nodes 2
#SBATCH --ntasks-per-node 1
#SBATCH --exclusive
#SBATCH --time 20
set -u
gpudyno=${GPUDYNO:-./gpudyno/gpudyno}
GPUDYNO_TOKEN=$(cat /proc/sys/kernel/random/uuid)
export GPUDYNO_TOKEN

# Where GPUs are a consumable resource, give sbatch --gpus-per-node too.
status=0
srun "$gpudyno" run -o "fabric-$SLURM_JOB_ID.json" "$@" || status=$?
srun "$gpudyno" run --pairs -o "pairs-$SLURM_JOB_ID.json" "$@" || status=$?
exit "$status"
