"""How well a fit describes its data, and how well it knows its parameters."""

from typing import Any

import numpy as np
import xarray as xr
from matplotlib.axes import Axes

from .._errors import InputError
from .._quantities import labels, names, require, select
from . import _labels, _style

# The rise of χ² that encloses 68.27 % and 95.45 % in two parameters.
REGIONS = {"95 %": 6.180, "68 %": 2.296}
SHADES = {"95 %": "#c3dff0", "68 %": "#6fb0d8"}


def pulls(result: xr.Dataset, *, ax: Axes | None = None, **where: Any) -> Axes:
    """(datum − prediction)/error for each datum of a fit, with χ² in the title."""
    fit = _one_fit(result, where)
    with _style.drawing(ax, fit.sizes["datum"]) as ax:
        ax.axvspan(-2, 2, color="0.94", linewidth=0, zorder=0)
        ax.axvspan(-1, 1, color="0.86", linewidth=0, zorder=0)
        ax.axvline(0, color="black", linewidth=0.6)
        pull = fit["pull"].values
        rows = np.arange(len(pull))
        if np.isnan(pull).all():
            _style.say(ax, "no fit")
        ax.hlines(rows, 0, np.nan_to_num(pull), color=_style.BLUE, linewidth=2)
        ax.plot(pull, rows, "o", color=_style.BLUE)
        reach = np.nanmax([3, *(1.1 * np.abs(pull))])
        ax.set_xlim(-reach, reach)
        _style.label_rows(ax, [_datum(result, place) for place in fit["datum"].values])
        _style.label_axis(ax.xaxis, "(datum − fit) / error")
        title = f"$\\chi^2$/dof = {fit['chi2'].item():.4g}/{fit['dof'].item():.0f}"
        if np.isfinite(chance := fit["p_value"].item()):
            title += f",  $p$ = {_labels.number(float(f'{chance:.2g}'))}"
        ax.set_title(title + ("" if fit["fit_converged"].item() else ",  not converged"))
    return ax


def ellipse(result: xr.Dataset, x: str, y: str, *, ax: Axes | None = None, **where: Any) -> Axes:
    """The best fit of two parameters, and the regions that hold 68 % and 95 % by the fit's covariance."""
    fit = _one_fit(result, where)
    best = select(fit["fit_value"], {"fit_parameter": [x, y]}).values
    covariance = fit["fit_covariance"].sel(fit_parameter=[x, y], fit_parameter_2=[x, y]).values
    with _style.drawing(ax) as ax:
        if np.isfinite(covariance).all() and (np.diag(covariance) > 0).all():
            errors = np.sqrt(np.diag(covariance))
            tilt = np.arccos(np.clip(covariance[0, 1] / errors.prod(), -1, 1))
            angle = np.linspace(0, 2 * np.pi, 181)
            outline = errors[:, None] * np.array([np.cos(angle), np.cos(angle + tilt)])
            for share, rise in REGIONS.items():
                corners = best[:, None] + np.sqrt(rise) * outline
                ax.fill(*corners, facecolor=SHADES[share], edgecolor=_style.BLUE, label=share)
        else:
            _style.say(ax, "unconstrained")
        ax.plot(*best, "k+", markersize=6, label="best fit")
        _style.label_axis(ax.xaxis, *_labels.parameter(result, x))
        _style.label_axis(ax.yaxis, *_labels.parameter(result, y))
        _style.legend_above(ax)
    return ax


def _one_fit(result: xr.Dataset, where: dict[str, Any]) -> xr.Dataset:
    require(result, "fit")
    fit = select(result, where)
    if "point" in fit.dims:
        raise InputError("each point of a scan has its own fit: choose one, as in point=0")
    return fit


def _datum(result: xr.Dataset, datum: str) -> str:
    name, channel, limit = (
        _labels.described(result, "datum", datum, field) for field in ("observable", "channel", "limit")
    )
    # The result need not hold what was fitted, but the same observable over another range has its symbol.
    stem = name.removesuffix("_window").removesuffix("_" + result.attrs["variable"])
    stored = [each for each in (name, stem) if each in names(result)]
    parts = [_labels.symbol(result[stored[0]]) if stored else _labels.text(name)]
    if channel and len(set(result["datum_channel"].values) | set(labels(result, "channel"))) > 1:
        parts.append(_labels.channel(result, channel))
    edges = result["datum_edges"].sel(datum=datum)
    if np.isfinite(edges.values).all():
        parts.append(_labels.span(result, *edges.values))
    return ", ".join(parts + [f"{limit} limit"] * bool(limit))
