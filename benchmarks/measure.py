"""What the benchmarks share: where the build is, what a run costs, and Markdown tables."""

import os
import resource
import subprocess
import tempfile
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BUILD = ROOT / "build"
PROGRAM = BUILD / "pqscan"
# Open MPI on this machine alone, also in a container.
ENVIRONMENT = os.environ | {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_oob_tcp_if_include": "lo",
}
STATUS_OF_TIMEOUT = (124, 137)


@dataclass(frozen=True)
class Cost:
    wall_seconds: float
    core_seconds: float
    #: Of the largest process.
    peak_megabytes: float


def children_core_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run_job(
    job: str | Path,
    folder: str | Path,
    *options: str,
    ranks: int | None = None,
    limit: float = 600,
    program: Path = PROGRAM,
) -> Cost:
    """Runs a job afresh in `folder`, with one thread a rank. Raises TimeoutError after `limit` seconds."""
    launcher = ["mpirun", "--oversubscribe", "-n", str(ranks)] if ranks else []
    command = [*launcher, str(program), "run", str(job), "--threads=1", "--force", "--restart", "--quiet", *options]
    with tempfile.NamedTemporaryFile("r") as kilobytes:
        # A process's peak memory includes that of the one that forked it, so Python must not be that one.
        watch = ["time", "--quiet", "--format=%M", f"--output={kilobytes.name}", "timeout", "-k", "5", str(limit)]
        wall, core = time.perf_counter(), children_core_seconds()
        done = subprocess.run([*watch, *command], cwd=folder, env=ENVIRONMENT, capture_output=True, text=True)
        wall, core = time.perf_counter() - wall, children_core_seconds() - core
        if done.returncode in STATUS_OF_TIMEOUT and wall >= limit:
            raise TimeoutError(f"stopped after {limit:g} s")
        if done.returncode != 0:
            raise RuntimeError(f"{' '.join(command)} ended with status {done.returncode}:\n{done.stderr}")
        return Cost(wall, core, int(kilobytes.read()) / 1024)


def markdown_table(head: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """The first column is text, and the others are figures."""
    lines = ["| " + " | ".join(map(str, row)) + " |" for row in (head, *rows)]
    return "\n".join([lines[0], "|---|" + "--:|" * (len(head) - 1), *lines[1:]])
