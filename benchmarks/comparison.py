"""Time against true error of the general integrators and of the product rule, and what follows for the main job."""

import json
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from measure import BUILD, markdown_table, run_job

TARGET = 1e-3
# Beyond this level the rule drifts by more than it gains.
TRUE_LEVEL = 6
EVALUATIONS = (250_000, 1_000_000, 4_000_000, 16_000_000)
LEVELS = (-1, 0, 1, 2, 3)


@dataclass(frozen=True)
class Method:
    title: str
    name: str
    sizes: tuple[int, ...]
    settings: tuple[str, ...] = ()

    def words(self, size: int) -> tuple[str, ...]:
        return (self.name, str(size), *self.settings)


# Each has the settings that are best for it in `tools/benchmark peer-settings`.
PEERS = (
    Method("GSL VEGAS", "gsl-vegas", EVALUATIONS[:-1], ("piloted", "paired", "ordered", "mapped")),
    Method("Cuba Vegas", "cuba-vegas", EVALUATIONS, ("piloted",)),
    Method("Cuhre, degree 7", "cuhre-7", EVALUATIONS, ("piloted",)),
    Method("Cuhre, degree 9", "cuhre-9", EVALUATIONS, ("piloted",)),
)
RULES = (Method("Scalar rule", "scalar", LEVELS), Method("pqscan", "vector", LEVELS))


@dataclass(frozen=True)
class Curve:
    method: Method
    seconds: np.ndarray
    errors: np.ndarray

    def power(self) -> float:
        """Of the error in the time, over the last three sizes. It is never taken as slower than Monte Carlo's."""
        return min(np.polyfit(np.log(self.seconds[-3:]), np.log(self.errors[-3:]), 1)[0], -0.5)

    def reaches_target(self) -> bool:
        return self.errors[-1] <= TARGET

    def seconds_for_target(self) -> float:
        if not self.reaches_target():
            return self.seconds[-1] * (TARGET / self.errors[-1]) ** (1 / self.power())
        # Only an error that no larger size exceeds counts.
        lasting = np.maximum.accumulate(self.errors[::-1])
        return np.exp(np.interp(np.log(TARGET), np.log(lasting), np.log(self.seconds[::-1])))


def ask(*words: str) -> Any:
    return json.loads(subprocess.check_output([BUILD / "benchmarks" / "benchmark_integrators", *words]))


def ask_all(questions: list[tuple[str, ...]]) -> dict[tuple[str, ...], Any]:
    """Two at a time. Each process measures its own core time."""
    with ThreadPoolExecutor(2) as pool:
        return dict(zip(questions, pool.map(lambda words: ask(*words), questions), strict=True))


def rms_error(answer: dict[str, Any], truth: dict[str, Any]) -> float:
    return float(np.sqrt(np.mean(np.square(np.divide(answer["values"], truth["values"]) - 1))))


def figure(value: float) -> str:
    """Two significant digits."""
    return f"{float(f'{value:.2g}'):,.10f}".rstrip("0").rstrip(".")


def draw(curves: list[Curve], path: Path) -> None:
    plot = Figure(figsize=(7, 4), layout="constrained")
    axes = plot.subplots(subplot_kw={"xscale": "log", "yscale": "log"})
    axes.axhline(TARGET, color="0.6", linewidth=0.8)
    for curve, marker in zip(curves[::-1], "osD^vP"):
        (line,) = axes.plot(curve.seconds, curve.errors, marker=marker, markersize=5, label=curve.method.title)
        if not curve.reaches_target():
            ends = [curve.seconds[-1], curve.seconds_for_target()], [curve.errors[-1], TARGET]
            axes.plot(*ends, linestyle=":", color=line.get_color())
    axes.plot([], [], linestyle=":", color="0.3", label="extrapolated")
    axes.set(xlabel="core seconds for one amplitude", ylabel="true relative error of $|A|^2$, r.m.s.")
    axes.grid(color="0.92")
    axes.legend(loc="lower right", frameon=False, fontsize="small")
    plot.savefig(path, dpi=100)


def curves_table(curves: list[Curve]) -> str:
    rows = []
    for curve in curves:
        points = "; ".join(f"{figure(100 * e)} % in {figure(s)} s" for s, e in zip(curve.seconds, curve.errors))
        how = "interpolated" if curve.reaches_target() else f"**extrapolated** as t^{curve.power():.2f}"
        rows.append([curve.method.title, points, figure(curve.seconds_for_target()), how])
    return markdown_table(["Method", "True error and core time of one amplitude", "Seconds for 0.1 %", ""], rows)


def main_job_table(peers: list[Curve], size: dict[str, Any]) -> str:
    with tempfile.TemporaryDirectory() as folder:
        ours = min(run_job("bc-d-pipi", folder, f"--precision={TARGET}").core_seconds for _ in range(3))
    amplitudes = f"**extrapolated**: {size['omegas']} masses x {size['variations']} variations"
    rows = [(c.method.title, c.seconds_for_target() * size["omegas"] * size["variations"], amplitudes) for c in peers]
    rows.append(("Scalar rule", size["scalar_seconds"], "measured: the integrals alone"))
    rows.append(("pqscan", ours, "measured: the whole process"))
    cells = [[title, figure(seconds), figure(seconds / ours), how] for title, seconds, how in rows]
    return markdown_table(["Main job at 0.1 %", "Core seconds", "Over pqscan", ""], cells)


def report(plot_path: Path, quick: bool) -> str:
    available = ask("peers")
    peers = [peer for peer in PEERS if peer.name in available]
    if quick:
        peers = [Method(peer.title, peer.name, EVALUATIONS[:3], peer.settings) for peer in peers]
    methods = [*peers, *RULES]
    finest, finer, whole = ("product", str(TRUE_LEVEL)), ("product", str(TRUE_LEVEL - 1)), ("main-job",)
    sized = sorted((method.words(size) for method in methods for size in method.sizes), key=lambda w: -int(w[1]))
    answers = ask_all([*sized, whole, finest, finer])

    curves = []
    for method in methods:
        points = [answers[method.words(size)] for size in method.sizes]
        errors = [rms_error(point, answers[finest]) for point in points]
        curves.append(Curve(method, np.array([point["seconds"] for point in points]), np.array(errors)))
    draw(curves, plot_path)
    notes = f"The truth is within {rms_error(answers[finer], answers[finest]):.0e} of the level below it."
    if len(peers) < len(PEERS):
        notes += " Cuba was not found."
    return "\n\n".join([curves_table(curves), notes, main_job_table(curves[: len(peers)], answers[whole])])


def settings_report(quick: bool) -> str:
    """Each peer's true error at one size, for each way to put the diagrams to it."""
    size = str(EVALUATIONS[0 if quick else 1])
    choices = [(), ("piloted",), *(("piloted", other) for other in ("paired", "ordered", "mapped"))]
    choices.append(("piloted", "paired", "ordered", "mapped"))
    names, truth = ask("peers"), ask("product", str(TRUE_LEVEL))
    answers = ask_all([(name, size, *choice) for choice in choices for name in names])
    rows = [
        [
            ", ".join(choice) or "plain",
            *(figure(100 * rms_error(answers[(name, size, *choice)], truth)) for name in names),
        ]
        for choice in choices
    ]
    return markdown_table([f"True error in %, from {int(size):,} evaluations", *names], rows)
