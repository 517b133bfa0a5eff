"""Chooses the figures that suit a result."""

import itertools
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from .._quantities import band, labels, listed, names
from . import _style
from ._budget import MOST_ROWS, sobol, tornado, values
from ._comparison import comparable, comparison
from ._fit import ellipse, pulls
from ._resonances import families, resonances
from ._sample import correlation, correlations, histogram
from ._scan import contour, profile, scan, scan_spectra, scanned
from ._selection import by_channel, cases, with_extent
from ._sheet import Panel, Sheet
from ._spectrum import spectrum

_FEW = 4
_ROWS_OF_A_PAGE = 40
_WIDE = 1.4 * _style.COLUMN_INCHES
_ERRORS = {
    "central": "the numerical error",
    "budget": "the total error of the budget",
    "sample": "the median and the central 68 % of the draws",
    "sensitivity": "the mean and the standard deviation of the draws",
    "fit": "one standard deviation of the fit",
}


class Overview:
    """`chosen` are the observables that the user asked for, if any."""

    def __init__(self, result: xr.Dataset, chosen: Sequence[str]) -> None:
        self.result = result
        self.chosen = list(chosen)
        self.errors = _ERRORS[result.attrs["study"]]

    def sheets(self) -> Iterator[Sheet]:
        if "point" in self.result.dims and scanned(self.result):
            yield from self._scans()
            return
        if "point" in self.result.dims:
            self.result = self.result.isel(point=0)
        yield from self._spectra()
        yield from self._values()
        study = self.result.attrs["study"]
        if study == "budget":
            rows = min(self.result.sizes["source"], MOST_ROWS) + 1
            yield from self._each_value("budget", "the shift under each source of error", tornado, rows)
        elif study == "sensitivity":
            rows = min(self.result.sizes["group"], MOST_ROWS) + 1
            yield from self._each_value("sobol", "each input's share of the variance", sobol, rows)
        elif study == "sample":
            yield from self._sample()
        elif study == "fit" and not self.chosen:
            yield from self._fit()

    def comparisons(self, table: pd.DataFrame) -> Iterator[Sheet]:
        """A panel for each observable with several values, and one of ratios for the rest."""
        table = comparable(table)
        table = table[table["observable"].isin(self.chosen or names(self.result) + labels(self.result, "parameter"))]
        alone = ~table.duplicated("observable", keep=False) & (table["published"] != 0)
        alone &= alone.sum() > 1
        groups = [rows for _, rows in table[~alone].groupby("observable", sort=False)]
        caption = "our values beside the published ones, each with its total error"
        if len(groups) > _FEW:
            parts = [rows[each] for rows in groups for each in _chunks(len(rows))]
            panels = [partial(comparison, self.result, table=rows) for rows in parts]
            yield Sheet("published", caption.capitalize(), panels, 2, _style.height_of(max(map(len, parts))), _WIDE)
            groups = []
        titled = [(f"published-{rows['observable'].iloc[0]}", rows) for rows in groups]
        for name, rows in [*titled, ("published-ratios", table[alone])]:
            panels = [partial(comparison, self.result, table=rows[each]) for each in _chunks(len(rows))]
            yield _tall(name, caption.capitalize(), panels, len(rows) + 1)

    def _named(self, extent: str) -> list[str]:
        found = [name for name in with_extent(self.result, extent) if name in self.chosen or not self.chosen]
        return [name for name in found if cases(self.result, name)]

    def _leading(self, *extents: str) -> tuple[list[str], list[str]]:
        """The model's first observables, or the chosen ones; and the derived quantities."""
        found = [name for extent in extents for name in self._named(extent)]
        if self.chosen:
            return found, []
        derived = listed(self.result, "derived")
        return [name for name in found if name not in derived][:_FEW], [name for name in found if name in derived]

    def _single_values(self) -> Iterator[tuple[str, list[str]]]:
        """The observables that share a figure, under its name."""
        has_whole = bool(self._named("whole")) and not self.chosen
        observables, derived = self._leading("whole") if has_whole else self._leading("whole", "window")
        yield from ((name, [name]) for name in observables)
        if derived:
            yield "derived", derived

    def _title(self, name: str) -> str:
        if name not in names(self.result):
            return "Derived quantities"
        return f"{name} ({self.result[name].attrs['long_name']})"

    def _spectra(self) -> Iterator[Sheet]:
        binned = self._named("bin")
        if "dBR_domega" in binned:
            for total in families(self.result):
                caption = f"The resonances of {total} and their coherent sum. Bands show {self.errors}"
                yield Sheet(f"resonances-{total}", caption, [partial(resonances, self.result, total)])
        ranged = binned + (self._named("window") if self.chosen or not binned else [])
        gathered = []
        for name in ranged:
            caption = f"{self._title(name)}. Bands show {self.errors}"
            if len(cases(self.result, name, "channel")) > _FEW:
                bands = by_channel(self.result, name, {})
                zero = [channel for channel, each in bands.items() if not np.nan_to_num(each).any()]
                panels = [partial(spectrum, self.result, name, channel=each) for each in bands if each not in zero]
                yield Sheet(name, caption + f". It is zero for {', '.join(zero)}" * bool(zero), panels)
            elif self.chosen or len(ranged) <= _FEW or self.result[name].attrs["scale"] == "relative":
                yield Sheet(name, caption, [partial(spectrum, self.result, name)])
            else:
                gathered.append(partial(spectrum, self.result, name))
        yield Sheet("spectra", f"Against {self.result.attrs['variable']}. Bands show {self.errors}", gathered)

    def _values(self) -> Iterator[Sheet]:
        observables, derived = self._leading("whole")
        for name in observables:
            channels = [each.get("channel") for each in cases(self.result, name, "channel")]
            if len(channels) == 1 and not self.chosen and self.result.attrs["study"] != "central":
                continue
            parts = [{"channel": channels[each]} if channels[0] else {} for each in _chunks(len(channels))]
            panels = [partial(values, self.result, name, **each) for each in parts]
            yield _tall(name, f"{self._title(name)}. Bars show {self.errors}", panels, len(channels))
        # A budget's and a sample's derived quantities have a panel each, which says more.
        if self.result.attrs["study"] in ("central", "fit"):
            panels = [partial(values, self.result, derived[each]) for each in _chunks(len(derived))]
            yield _tall("derived", f"Derived quantities. Bars show {self.errors}", panels, len(derived))

    def _each_value(self, prefix: str, caption: str, draw: Any, rows: int = 0) -> Iterator[Sheet]:
        for title, group in self._single_values():
            panels = [
                partial(draw, self.result, name, **where)
                for name in group
                for where in cases(self.result, name, "channel", "window")
                if self.chosen or self._varies(name, where)
            ]
            height = 0.65 + 0.16 * max(rows, 3) if rows else None
            yield Sheet(f"{prefix}-{title}", f"{self._title(title)}: {caption}", panels, panel_inches=height)

    def _varies(self, name: str, where: dict[str, Any]) -> bool:
        centre, lower, upper = (part.item() for part in band(self.result, name, **where))
        return not upper - lower <= 1e-12 * abs(centre)

    def _sample(self) -> Iterator[Sheet]:
        if self.result.attrs["keep"] == "draws":
            yield from self._each_value("histogram", "the distribution of the draws", histogram)
        observables, derived = self._leading("whole", "window", "bin") if self.chosen else self._leading("whole")
        group = observables + derived
        if "covariance" not in self.result:
            group = [name for name in group if f"{name}_covariance" in self.result][:1]
        if group:
            yield from self._correlations(group, f"Correlations of {', '.join(group)} over the draws")

    def _correlations(self, group: list[str], caption: str) -> Iterator[Sheet]:
        tags, _ = correlations(self.result, group)
        if len(tags) > 1:
            side = float(np.clip(0.33 * len(tags), 1.9, 4.2))
            margin = 2.7 if any("\\to" in tag or "[" in tag for tag in tags) else 1.4
            panel = partial(correlation, self.result, group)
            yield Sheet("correlations", caption, [panel], 1, side + 0.5, side + margin)

    def _fit(self) -> Iterator[Sheet]:
        data = labels(self.result, "datum")
        panels = [partial(pulls, self.result, datum=data[each]) for each in _chunks(len(data))]
        yield _tall("pulls", "The pull of each datum", panels, len(data))
        yield from self._correlations([], "Correlations of the fitted parameters")
        covariance = self.result["fit_covariance"].values
        variances, fitted = np.diag(covariance), labels(self.result, "fit_parameter")
        pairs = list(itertools.combinations(np.flatnonzero(variances > 0), 2))
        pairs.sort(key=lambda pair: float(-(covariance[pair] ** 2) / variances[list(pair)].prod()))
        panels = [partial(ellipse, self.result, fitted[first], fitted[second]) for first, second in pairs[:6]]
        yield Sheet("ellipses", "Confidence regions of the most strongly correlated pairs of parameters", panels)

    def _needs_own_panels(self, name: str) -> bool:
        """Whether the channels are too many, or their rates too unlike, to show their slopes on one axes."""
        bands = by_channel(self.result, name, {})
        peaks = [each.centre.max().item() for each in bands.values()]
        return len(bands) > _FEW or (self.result[name].attrs["scale"] == "relative" and _style.spans_decades(peaks, 4))

    def _scans(self) -> Iterator[Sheet]:
        along = scanned(self.result)[:6]
        if self.result.attrs["study"] == "fit" and not self.chosen:
            panels = [partial(profile, self.result, name) for name in along]
            yield Sheet("profile", "The rise of χ² from the best point of the scan", panels, 2)
            if len(along) > 1 and self.result.attrs["scan"] == "grid":
                yield Sheet("regions", "Confidence regions from χ²", [partial(profile, self.result, *along[:2])])
        for title, group in self._single_values():
            curves: list[Panel] = []
            maps: list[Panel] = []
            for name in group:
                for where in cases(self.result, name, *["channel"] * self._needs_own_panels(name), "window"):
                    curves += [partial(scan, self.result, name, each, **where) for each in along]
                if len(along) > 1:
                    places = cases(self.result, name, "channel", "window")
                    maps += [partial(contour, self.result, name, **where) for where in places]
            yield Sheet(
                f"scan-{title}", f"{self._title(title)}. Bands show {self.errors}", curves, 3 - (len(along) > 1)
            )
            yield Sheet(f"contour-{title}", f"{self._title(title)} over two scanned parameters", maps, 2)
        for name in itertools.chain(*self._leading("bin")):
            panels = [partial(scan_spectra, self.result, name, **each) for each in cases(self.result, name, "channel")]
            yield Sheet(f"scan-{name}", f"{self._title(name)} along the scan", panels, 2)


def _chunks(count: int) -> list[slice]:
    return [slice(start, start + _ROWS_OF_A_PAGE) for start in range(0, count, _ROWS_OF_A_PAGE)]


def _tall(name: str, caption: str, panels: Sequence[Panel], rows: int) -> Sheet:
    """Panels of labelled rows, one above the other."""
    return Sheet(name, caption, panels, 1, _style.height_of(min(rows, _ROWS_OF_A_PAGE)), _WIDE)
