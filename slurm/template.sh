#!/bin/bash
#SBATCH @OPTIONS@
#SBATCH --open-mode=append
#SBATCH --requeue

# Load the MPI and the libraries that pqscan was built with, for example:
# module load gcc openmpi hdf5

cd @FOLDER@ || exit 1
pqscan=@PROGRAM@
result=@RESULT@
arguments=(@ARGUMENTS@)
first_start_only=(@FIRST_ARGUMENTS@)
threads=@THREADS@

# Either `srun --mpi=pmix` or `mpirun`, whichever your cluster recommends.
launcher=(@LAUNCHER@)

# The job gives up after this many runs in a row that add nothing to the journal.
most_idle_runs=3

journal_size() { stat --format=%s "$result.journal" 2>/dev/null || echo 0; }
size_before=$(journal_size)
if ((${SLURM_RESTART_COUNT:-0} == 0)); then arguments+=("${first_start_only[@]}"); fi

"${launcher[@]}" "$pqscan" run "${arguments[@]}" --output "$result" --threads "$threads" &
run=$!
# Slurm warns this shell ahead of the time limit. The warning also ends `wait`, which has to be repeated.
trap 'kill -USR1 "$run"' USR1
while
    wait "$run"
    run_status=$?
    kill -0 "$run" 2>/dev/null
do :; done

idle_file=$result.idle-$SLURM_JOB_ID
idle_runs=$(cat "$idle_file" 2>/dev/null || echo 0)
rm -f "$idle_file"
if ((run_status == 2)); then exit 2; fi

# A launcher that was signalled, or lost a rank, does not pass status 75 on.
"$pqscan" status "$result"
if (($? != 75)); then exit "$run_status"; fi

if [[ $(journal_size) == "$size_before" ]]; then
    if ((++idle_runs >= most_idle_runs)); then
        echo "Giving up: $idle_runs runs in a row finished no task. Does the longest task fit in the time limit?" >&2
        exit 1
    fi
    echo "$idle_runs" >"$idle_file" || exit 1
fi
scontrol requeue "$SLURM_JOB_ID"
exit 75
