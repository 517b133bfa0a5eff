"""Writes all the figures of a result."""

import logging
import os
import re
import signal
import warnings
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import matplotlib.style
import xarray as xr

from .._errors import InputError, ProgramNotFoundError
from .._program import compare
from .._quantities import listed, quantity
from ._overview import Overview
from ._page import page
from ._sheet import Sheet
from ._style import style


def save(
    result: xr.Dataset,
    folder: str | os.PathLike[str],
    *,
    observables: Sequence[str] = (),
    published: str | os.PathLike[str] | None = None,
    html: bool = False,
    processes: int = 1,
) -> list[Path]:
    """Does what `pqscan plot` does, on so many processes, and returns the paths of the files."""
    for name in observables:
        quantity(result, name)
    sheets = [page for sheet in _sheets(result, observables, published) for page in sheet.pages()]
    folder = Path(folder)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot create the folder '{folder}': {error.strerror}") from None
    for warning in listed(result, "warnings"):
        warnings.warn(warning, stacklevel=2)
    if not sheets:
        warnings.warn("the result has no values to draw", stacklevel=2)

    stems = [folder / stem for stem in _file_names(sheets)]
    widths = _write_all(sheets, stems, processes)
    written = [stem.with_suffix(ending) for stem in stems for ending in (".pdf", ".png")]
    pictures = [(stem.with_suffix(".png"), sheet.caption, width) for stem, sheet, width in zip(stems, sheets, widths)]
    if html:
        written.append(folder / f"{_safe(result.attrs['name'])}.html")
        written[-1].write_text(page(result, observables, published, pictures), encoding="utf-8")
    return written


def _write_all(sheets: Sequence[Sheet], stems: Sequence[Path], processes: int) -> list[float]:
    processes = min(processes, len(sheets) // 2)
    if processes < 2:
        return list(map(_write, sheets, stems))
    pool = ProcessPoolExecutor(processes, initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_IGN))
    try:
        return list(pool.map(_write, sheets, stems))
    finally:
        pool.shutdown(cancel_futures=True)


def _write(sheet: Sheet, stem: Path) -> float:
    """Returns the figure's width in inches."""
    # It would remark on the dates inside matplotlib's own fonts.
    logging.getLogger("fontTools").setLevel(logging.ERROR)
    with matplotlib.style.context("default"), style(), matplotlib.rc_context({"figure.constrained_layout.use": False}):
        figure = sheet.draw()
        figure.savefig(stem.with_suffix(".png"))
        figure.savefig(stem.with_suffix(".pdf"), metadata={"Title": sheet.caption, "CreationDate": None})
    return float(figure.get_figwidth())


def _sheets(result: xr.Dataset, observables: Sequence[str], published: str | os.PathLike[str] | None) -> list[Sheet]:
    overview = Overview(result, observables)
    sheets = list(overview.sheets())
    if published is not None:
        sheets += overview.comparisons(compare(result, published))
    elif result.attrs.get("published") and "scan" not in result.attrs:
        try:
            sheets += overview.comparisons(compare(result))
        except ProgramNotFoundError as error:
            warnings.warn(f"the published values are not drawn, as {error}", stacklevel=3)
        except InputError as error:
            # Channels of the user's own need have no published values.
            if "holds no value" not in str(error):
                warnings.warn(f"the published values are not drawn: {error}", stacklevel=3)
    return [sheet for sheet in sheets if sheet.panels]


def _safe(name: str) -> str:
    """Fit for any file system, and for LaTeX's includegraphics."""
    return re.sub(r"[^A-Za-z0-9_-]+", "_", name).lstrip("-")[:100] or "result"


def _file_names(sheets: Sequence[Sheet]) -> list[str]:
    stems: dict[str, str] = {}
    for sheet in sheets:
        stem = _safe(sheet.name)
        while stem.lower() in stems:
            stem += "_"
        stems[stem.lower()] = stem
    return list(stems.values())
