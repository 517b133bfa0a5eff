"""The farm's speed under the real mpirun: python3 benchmarks/farm.py [BUILD_FOLDER], on a quiet machine.

It needs the target pqscan_workload, and GNU time.
Speeds are of the rounds, without the start of MPI, and each is the best of three runs.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import h5py

BUILD = Path(sys.argv[1] if len(sys.argv) > 1 else Path(__file__).parents[1] / "build").resolve()
PROGRAM = BUILD / "tests" / "farm" / "pqscan_workload"
ENVIRONMENT = os.environ | {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_oob_tcp_if_include": "lo",
}


def workload(**keys: float) -> str:
    lines = [f"{key} = {value}" for key, value in keys.items()]
    return "\n".join(['model = "workload"', "timed = true", *lines, "[parameters]", "x = 1", ""])


def sample(draws: int) -> str:
    return f'model = "bessel"\n[parameters]\nx = {{ value = 5, error = 0.1 }}\n[sample]\ncount = {draws}\n'


def run(folder: Path, job: str, ranks: int | None) -> tuple[float, float]:
    """Returns the core seconds and the peak megabytes of the process that it starts."""
    (folder / "job.toml").write_text(job)
    launcher = ["mpirun", "--oversubscribe", "-n", str(ranks)] if ranks else []
    command = [*launcher, str(PROGRAM), "run", "job.toml", "--threads", "1", "--quiet"]
    # A process's peak memory includes that of the one that forked it, so this one must not.
    measure = ["/usr/bin/time", "--format=%U %S %M", "--output=usage"]
    subprocess.run([*measure, *command], cwd=folder, env=ENVIRONMENT, stdout=subprocess.DEVNULL, check=True)
    user, system, kilobytes = map(float, (folder / "usage").read_text().split())
    return user + system, kilobytes / 1024


def seconds(job: str, ranks: int | None) -> float:
    times = []
    for _ in range(3):
        with tempfile.TemporaryDirectory() as folder:
            run(Path(folder), job, ranks)
            with h5py.File(Path(folder) / "job.h5") as result:
                times.append(float(result["seconds"][0, 0]))
    return min(times)


def show_growth() -> None:
    print("\none process          count  core seconds  peak MB  journal MB")
    for name in ("tasks in a round", "draws of a sample"):
        for count in (10**4, 10**5, 10**6):
            with tempfile.TemporaryDirectory() as folder:
                job = workload(tasks=count) if name.startswith("tasks") else sample(count)
                core_seconds, megabytes = run(Path(folder), job, None)
                journal = (Path(folder) / "job.h5.journal").stat().st_size / 1e6
            print(f"{name:17} {count:8}  {core_seconds:12.2f}  {megabytes:7.0f}  {journal:10.1f}")


def main() -> None:
    bound = workload(tasks=500, spin=400_000)
    one, two = seconds(bound, 1), seconds(bound, 2)
    print(f"compute-bound: 1 rank {one:.2f} s, 2 ranks {two:.2f} s, ratio {one / two:.2f}")

    sleeping = seconds(workload(tasks=64 * 200, sleep=0.01), 64)
    print(f"64 ranks, tasks that sleep 10 ms: {100 * 200 * 0.01 / sleeping:.1f} % efficiency")

    for ranks in (None, 2, 4):
        where = f"{ranks} ranks" if ranks else "no MPI"
        rate = 500_000 / seconds(workload(tasks=500_000), ranks)
        latency = seconds(workload(tasks=8, rounds=1000), ranks)
        print(f"{where}: {rate:,.0f} empty tasks a second, journal included; {latency:.2f} ms for a round of 8")
    show_growth()


if __name__ == "__main__":
    main()
