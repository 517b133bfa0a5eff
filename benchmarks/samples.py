"""Large samples of the nine B_c -> D(s) pi pi channels on one core, and how far their draws are from runs of their own.

Usage: /usr/bin/python3 benchmarks/samples.py [PROGRAM]
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import xarray

PROGRAM = Path(sys.argv[1] if len(sys.argv) > 1 else Path(__file__).parents[1] / "build" / "pqscan").resolve()
CHANNELS = [f"{meson}_{rho}" for rho in ("rho", "rho1450", "rho1700") for meson in ("D0", "Dp", "Ds")]
HEAD = f'config = "bc-d-pipi"\nchannels = {CHANNELS}\n'
PAPER = '[sample]\nparameters = ["omega_B", "a2_0", "a2_s", "a2_t", "C_D", "C_Ds"]\n'
# The config gives the quark masses no errors, but they belong to the parameters that cost an integral for each draw.
EVERYTHING = "[parameters]\nm_c = { error = 0.025 }\nm_b = { error = 0.05 }\n[sample]\n"


def run(job: Path, text: str) -> tuple[float, float]:
    """Core seconds and peak megabytes."""
    job.write_text(HEAD + text)
    command = [PROGRAM, "run", job, "-o", job.with_suffix(".h5"), "--threads", "1", "--force", "--restart", "--quiet"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"this job failed:\n{job.read_text()}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def worst_deviation(result: Path) -> tuple[float, int]:
    """Of BR from a run of its own, over the first draws and the extreme ones of what enters the integrals."""
    sample = xarray.load_dataset(result, drop_variables=["convention_value", "status_reason"])
    inputs = sample.parameter_value.where(sample.parameter_varied == 1, drop=True)
    places = {1, 2, 3}
    for name in {"omega_B", "Lambda_QCD", "t_scale", "m_c", "m_b"} & set(inputs.parameter.values):
        values = inputs.sel(parameter=name).values
        places |= {int(values.argmin()), int(values.argmax())}
    alone = result.with_name("alone.toml")
    worst = 0.0
    for place in places:
        settings = [f"{value.parameter.item()} = {value.item()!r}" for value in inputs.isel(variation=place)]
        run(alone, "\n".join(["[parameters]", *settings]))
        rates = xarray.load_dataset(alone.with_suffix(".h5")).BR.values[:, 0]
        worst = np.max([worst, *abs(sample.BR.values[:, place] / rates - 1)])
    return worst, len(places)


def main() -> None:
    cases = [
        ("the paper's parameters", PAPER, 10_000, False),
        ("the paper's parameters", PAPER, 100_000, True),
        ("the same, summary only", PAPER + 'keep = "summary"\n', 1_000_000, False),
        ("all parameters", EVERYTHING, 200, False),
        ("all parameters", EVERYTHING, 2_000, True),
    ]
    with tempfile.TemporaryDirectory() as folder:
        jobs = [Path(folder) / f"sample{number}.toml" for number in range(len(cases))]
        # A child's peak memory counts what its parent held when it started, so results are read only afterwards.
        print(f"{'':24}{'draws':>9}{'core s':>9}{'peak MB':>9}")
        for job, (title, study, count, _) in zip(jobs, cases, strict=True):
            seconds, megabytes = run(job, f"{study}count = {count}\n")
            print(f"{title:24}{count:9}{seconds:9.1f}{megabytes:9.0f}", flush=True)
        for job, (title, _, count, compared) in zip(jobs, cases, strict=True):
            if compared:
                worst, draws = worst_deviation(job.with_suffix(".h5"))
                print(f"{title}: {draws} of the {count} draws are within {100 * worst:.3f} % of runs of their own")


if __name__ == "__main__":
    main()
