"""Core time of 10,000 correlated draws of every observable of Tables 12-17 of Dey and Nandi.

Run it as `tools/benchmark semileptonic`.
"""

import json
import tempfile
from pathlib import Path

from measure import ROOT, markdown_table, run_job

DRAWS = 10_000
COEFFICIENTS = [
    f"a{order}_{name}"
    for name in ("A0", "A1", "A12", "V", "T1", "T2", "T23")
    for order in range(3)
    if order > 0 or name not in ("A12", "T2")
]


def core_seconds(parameters: list[str], count: int, keep: str, resonances: bool) -> float:
    """Of a whole run of the shipped job with a sample for its budget, from start-up to the printed table."""
    job = (ROOT / "jobs" / "bc-dsstar-ll.toml").read_text().partition("[budget]")[0]
    job += f'[sample]\nparameters = {json.dumps(parameters)}\ncount = {count}\nkeep = "{keep}"\n'
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "draws.toml").write_text(job)
        setting = f"--set=resonances={json.dumps(resonances)}"
        return run_job("draws.toml", folder, setting).core_seconds


def report() -> str:
    rows = []
    for resonances in (False, True):
        summary = core_seconds(COEFFICIENTS, DRAWS, "summary", resonances)
        kept = core_seconds(COEFFICIENTS, DRAWS, "draws", resonances)
        # Drawing m_c as well makes every draw integrate.
        integrated = core_seconds([*COEFFICIENTS, "m_c"], DRAWS // 10, "summary", resonances) * 10
        rows.append([json.dumps(resonances), f"{summary:.2f}", f"{kept:.2f}", f"{integrated:.0f}"])
    lead = f"Core seconds for {DRAWS:,} draws of four channels, whole and in four windows.\n\n"
    integrating = f"Integrating each draw (**extrapolated** from {DRAWS // 10:,})"
    return lead + markdown_table(["`resonances`", "Summary only", "Every draw stored", integrating], rows)
