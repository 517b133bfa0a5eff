"""Our values beside published ones."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import xarray as xr
from matplotlib.axes import Axes

from .._errors import InputError, unknown
from .._program import compare
from .._quantities import labels, names
from . import _labels, _style


def comparison(
    result: xr.Dataset,
    name: str | Sequence[str] = (),
    *,
    ax: Axes | None = None,
    table: pd.DataFrame | None = None,
) -> Axes:
    """Our values of an observable beside the published ones. Those of several, or of all, are shown as ratios.

    `table` has rows of `pqscan.compare(result)`, which is called if it is not given, and needs the program.
    """
    rows = comparable(compare(result) if table is None else table)
    wanted = [name] if isinstance(name, str) else list(name)
    for each in wanted:
        if each not in set(rows["observable"]):
            raise unknown("published observable", each, rows["observable"].unique())
    if wanted:
        rows = rows[rows["observable"].isin(wanted)]
    as_ratios = rows["observable"].nunique() > 1
    if as_ratios:
        rows = rows[rows["published"] != 0]
    if rows.empty:
        raise InputError("the result has none of the published values")

    scale = rows["published"].to_numpy(float) if as_ratios else 1
    with _style.drawing(ax, len(rows) + 2) as ax:
        sides = [("ours", "pqscan", "o", _style.BLUE, -0.16), ("published", "published", "s", _style.VERMILION, 0.16)]
        for side, label, marker, colour, step in sides:
            value, minus, plus = (rows[side + tail].to_numpy(float) for tail in ("", "_total_minus", "_total_plus"))
            lower, upper = np.sort([(value - minus) / scale, (value + plus) / scale], axis=0)
            errors = _style.error_bars(value / scale, lower, upper)
            look = {"color": colour, "markerfacecolor": "white" if side == "published" else colour, "linewidth": 0.9}
            ax.errorbar(value / scale, np.arange(len(rows)) + step, xerr=errors, fmt=marker, label=label, **look)
        for row in range(1, len(rows), 2):
            ax.axhspan(row - 0.5, row + 0.5, color="0.95", linewidth=0, zorder=0)
        drawn = np.array([rows[side].to_numpy(float) / scale for side in ("ours", "published")])
        if _style.spans_decades(drawn) and drawn.all():
            ax.set_xscale("log")
        if as_ratios:
            ax.axvline(1, color=_style.GREY, linewidth=0.5, zorder=1)
            _style.label_axis(ax.xaxis, "ratio to the published value")
        else:
            _style.label_axis(ax.xaxis, _symbol(result, rows["observable"].iloc[0]), rows["unit"].fillna("").iloc[0])
        _name_rows(ax, result, rows)
        _style.legend_above(ax)
    return ax


def comparable(table: pd.DataFrame) -> pd.DataFrame:
    """Without what the result lacks, and without what the paper only repeats."""
    return table[table["ours"].notna()].drop_duplicates(["observable", "channel", "from", "to", "published"])


def _symbol(result: xr.Dataset, name: str) -> str:
    if name in names(result):
        return _labels.symbol(result[name])
    return _labels.parameter(result, name)[0] if name in labels(result, "parameter") else _labels.text(name)


def _name_rows(ax: Axes, result: xr.Dataset, rows: pd.DataFrame) -> None:
    """What all rows share goes into the title."""
    ranges = zip(rows["from"], rows["to"])
    symbols = [_symbol(result, name) for name in rows["observable"]]
    columns = [
        symbols if rows["observable"].nunique() > 1 else [""] * len(rows),
        [_labels.channel(result, channel) for channel in rows["channel"].fillna("")],
        ["" if pd.isna(lower) else _labels.span(result, lower, upper) for lower, upper in ranges],
    ]
    places = [_labels.text(place) for place in rows["where"].fillna("")]
    repeated = rows.duplicated(["observable", "channel", "from", "to"], keep=False)
    columns.append(places if len(set(places)) == 1 else [place * again for place, again in zip(places, repeated)])
    shared = [column for column in columns if len(set(column)) == 1]
    own = [column for column in columns if len(set(column)) > 1] or [[""] * len(rows)]
    ax.set_title(", ".join(column[0] for column in shared if column[0]))
    _style.label_rows(ax, [", ".join(filter(None, parts)) for parts in zip(*own)])
