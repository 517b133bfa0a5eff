"""The farm's speed under the real mpirun. Run it as `tools/benchmark farm`."""

import tempfile
from pathlib import Path

import h5py

from measure import BUILD, Cost, markdown_table, run_job

PROGRAM = BUILD / "tests" / "farm" / "pqscan_workload"


def workload(**keys: float) -> str:
    lines = [f"{key} = {value}" for key, value in keys.items()]
    return "\n".join(['model = "workload"', "timed = true", *lines, "[parameters]", "x = 1", ""])


def sample(draws: int) -> str:
    return f'model = "bessel"\n[parameters]\nx = {{ value = 5, error = 0.1 }}\n[sample]\ncount = {draws}\n'


def run(folder: Path, job: str, ranks: int | None) -> Cost:
    (folder / "job.toml").write_text(job)
    return run_job("job.toml", folder, ranks=ranks, limit=120, program=PROGRAM)


def seconds(job: str, ranks: int | None) -> float:
    times = []
    for _ in range(3):
        with tempfile.TemporaryDirectory() as folder:
            run(Path(folder), job, ranks)
            with h5py.File(Path(folder) / "job.h5") as result:
                times.append(float(result["seconds"][0, 0]))
    return min(times)


def scaling() -> str:
    bound = workload(tasks=500, spin=400_000)
    one, two = seconds(bound, 1), seconds(bound, 2)
    sleeping = seconds(workload(tasks=64 * 200, sleep=0.01), 64)
    return (
        f"Tasks that compute take {one:.2f} s on one rank and {two:.2f} s on two, a speed-up of {one / two:.2f}.\n"
        f"Tasks that sleep 10 ms keep 64 ranks {100 * 200 * 0.01 / sleeping:.1f} % busy."
    )


def overhead() -> str:
    rows = []
    for ranks in (None, 2, 4):
        rate = 500_000 / seconds(workload(tasks=500_000), ranks)
        latency = seconds(workload(tasks=8, rounds=1000), ranks)
        rows.append([ranks or "no MPI", f"{rate:,.0f}", f"{latency:.2f}"])
    return markdown_table(["Ranks", "Empty tasks a second, journal included", "ms for a round of 8"], rows)


def growth() -> str:
    rows = []
    for name in ("tasks in a round", "draws of a sample"):
        for count in (10**4, 10**5, 10**6):
            with tempfile.TemporaryDirectory() as folder:
                job = workload(tasks=count) if name.startswith("tasks") else sample(count)
                cost = run(Path(folder), job, None)
                journal = (Path(folder) / "job.h5.journal").stat().st_size / 1e6
            rows.append(
                [name, f"{count:,}", f"{cost.core_seconds:.2f}", f"{cost.peak_megabytes:.0f}", f"{journal:.1f}"]
            )
    return markdown_table(["One process", "Count", "Core s", "Peak MB", "Journal MB"], rows)


def report() -> str:
    return "\n\n".join([scaling(), overhead(), growth()])
