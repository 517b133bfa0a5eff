"""A coherent sum of resonances beside its parts."""

import re
from typing import Any, NamedTuple

import xarray as xr
from matplotlib.axes import Axes

from .._errors import InputError, unknown
from .._quantities import labels
from . import _labels, _style
from ._selection import by_channel, narrowed
from ._spectrum import draw_band, edges_of, finish, range_axis


class _Decay(NamedTuple):
    """The sides of "B_c+ -> D0 (rho+ & rho(1450)+ -> pi+ pi0)", or of its LaTeX."""

    start: str
    resonances: str
    pair: str


def _parsed(result: xr.Dataset, channel: str, field: str) -> _Decay | None:
    arrow = "->" if field == "text" else r"\\to"
    decay = _labels.described(result, "channel", channel, field)
    match = re.fullmatch(rf"(.*?) \((.*) {arrow} ([^()]*)\)", decay)
    return _Decay(*match.groups()) if match else None


def families(result: xr.Dataset) -> dict[str, list[str]]:
    """Each coherent sum, with the channels that are one of its resonances alone."""
    decays = {name: decay for name in labels(result, "channel") if (decay := _parsed(result, name, "text"))}
    alone = {decay: name for name, decay in decays.items()}
    found = {}
    for name, decay in decays.items():
        parts = [decay._replace(resonances=each) for each in decay.resonances.split(" & ")]
        if len(parts) > 1 and (present := [alone[part] for part in parts if part in alone]):
            found[name] = present
    return found


def resonances(
    result: xr.Dataset,
    channel: str | None = None,
    *,
    name: str = "dBR_domega",
    ax: Axes | None = None,
    log: bool = True,
    **where: Any,
) -> Axes:
    """The spectrum of a coherent sum (by default the first), and those of the channels that are its parts."""
    sums = families(result)
    if not sums:
        raise InputError("the result has no coherent sum of resonances beside a channel with one of them alone")
    channel = channel or next(iter(sums))
    if channel not in sums:
        raise unknown("coherent sum", channel, sums)
    axis = range_axis(result, name)
    bands = by_channel(
        result, name, narrowed(result, name, where | {"channel": [*sums[channel], channel]}, axis, "channel")
    )
    with _style.drawing(ax) as ax:
        for number, (part, band) in enumerate(bands.items()):
            pen: dict[str, Any]
            if part == channel:
                label, pen = "coherent sum", {"color": "black"}
            else:
                decay = _parsed(result, part, "latex")
                label = _labels.formula(decay.resonances if decay else "", part)
                pen = _style.pen(number) | {"linestyle": _style.pen(number + 1)["linestyle"], "zorder": 3}
            draw_band(ax, edges_of(result, band.centre, axis), band, label, pen)
        finish(ax, result, name, list(bands.values()), log, charmonium=False)
        decay = _parsed(result, channel, "latex")
        ax.set_title(_labels.formula(f"{decay.start} {decay.pair}" if decay else "", channel))
        _style.legend_in_headroom(ax)
    return ax
