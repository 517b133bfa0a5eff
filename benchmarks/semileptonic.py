"""Core time of 10,000 correlated draws of every observable of Tables 12-17 of Dey and Nandi.

Usage: benchmarks/semileptonic.py [PROGRAM]    The default is build/pqscan.
"""

import json
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
DRAWS = 10_000
COEFFICIENTS = [
    f"a{order}_{name}"
    for name in ("A0", "A1", "A12", "V", "T1", "T2", "T23")
    for order in range(3)
    if order > 0 or name not in ("A12", "T2")
]


def core_seconds(program: Path, parameters: list[str], count: int, keep: str, resonances: bool) -> float:
    """Of a whole run of the shipped job with a sample for its budget, from start-up to the printed table."""
    job = (ROOT / "jobs" / "bc-dsstar-ll.toml").read_text().partition("[budget]")[0]
    job += f'[sample]\nparameters = {json.dumps(parameters)}\ncount = {count}\nkeep = "{keep}"\n'
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "draws.toml").write_text(job)
        command = [program, "run", "draws.toml", "--threads=1", "--quiet", f"--set=resonances={json.dumps(resonances)}"]
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> None:
    program = Path(sys.argv[1] if len(sys.argv) > 1 else ROOT / "build" / "pqscan").resolve()
    print(f"{DRAWS} draws of the z-expansion coefficients; four channels, whole and in four windows (target: 2 s)")
    for resonances in (False, True):
        summary = core_seconds(program, COEFFICIENTS, DRAWS, "summary", resonances)
        kept = core_seconds(program, COEFFICIENTS, DRAWS, "draws", resonances)
        # Drawing m_c as well makes every draw integrate.
        integrated = core_seconds(program, [*COEFFICIENTS, "m_c"], DRAWS // 10, "summary", resonances) * 10
        print(
            f"resonances = {json.dumps(resonances):5}: {summary:.2f} s, or {kept:.2f} s with every draw stored; "
            f"{integrated / summary:.0f} times as fast as integrating each draw (extrapolated from {DRAWS // 10})"
        )


if __name__ == "__main__":
    main()
