"""One HTML page that needs no other file: tables, figures and inputs."""

import base64
import itertools
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from pathlib import Path

import numpy as np
import xarray as xr

from .._errors import InputError, ProgramNotFoundError
from .._program import ask
from .._quantities import band, labels, listed, names

_PIXELS_PER_INCH = 130
_MOST_PLAIN_ROWS = 500


def page(
    result: xr.Dataset,
    observables: Sequence[str],
    published: str | os.PathLike[str] | None,
    pictures: Sequence[tuple[Path, str, float]],
) -> str:
    """`pictures` are PNG files, each with its caption and its width in inches."""
    title = escape(result.attrs.get("title") or result.attrs["name"])
    sections = {
        "Figures": "\n".join(_figure(*picture) for picture in pictures),
        "Tables": _tables(result, observables),
        "Beside published values": _comparison(result, published),
        "Inputs": _inputs(result),
    }
    sections = {heading: body for heading, body in sections.items() if body}
    origin = "Job {name}, computed by pqscan {pqscan_version} ({git_commit}).".format_map(result.attrs)
    return "\n".join(
        [
            '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f"<title>{title}</title>",
            f"<style>\n{Path(__file__).with_name('page.css').read_text(encoding='utf-8')}</style>",
            f"</head>\n<body>\n<h1>{title}</h1>\n<p>{escape(origin)}</p>",
            *(f'<p class="warning">Warning: {escape(warning)}</p>' for warning in listed(result, "warnings")),
            "<nav>" + " ".join(f'<a href="#{heading.split()[0]}">{heading}</a>' for heading in sections) + "</nav>",
            *(f'<h2 id="{heading.split()[0]}">{heading}</h2>\n{body}' for heading, body in sections.items()),
            "</body>\n</html>\n",
        ]
    )


def _figure(path: Path, caption: str, inches: float) -> str:
    width, data = round(inches * _PIXELS_PER_INCH), base64.b64encode(path.read_bytes()).decode()
    return (
        f'<figure style="width: {width}px"><img alt="{escape(caption)}" src="data:image/png;base64,{data}">'
        f"<figcaption>{escape(caption)}.</figcaption></figure>"
    )


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]], numeric: Sequence[bool]) -> str:
    def line(tag: str, cells: Sequence[str]) -> str:
        starts = [f'<{tag} class="number">' if flag else f"<{tag}>" for flag in numeric]
        return "<tr>" + "".join(f"{start}{escape(cell)}</{tag}>" for start, cell in zip(starts, cells)) + "</tr>"

    body = "\n".join(line("td", row) for row in rows)
    return f'<div class="table"><table>\n{line("th", headings)}\n{body}\n</table></div>'


def _tables(result: xr.Dataset, observables: Sequence[str]) -> str:
    try:
        chosen = [f"--observable={name}" for name in observables]
        return _from_markdown(ask(result, "table", "--format=markdown", *chosen))
    except (ProgramNotFoundError, InputError):
        return "\n".join(_plain_tables(result, observables))


def _comparison(result: xr.Dataset, published: str | os.PathLike[str] | None) -> str:
    try:
        table = [] if published is None else [f"--with={os.fspath(published)}"]
        return _from_markdown(ask(result, "compare", "--format=markdown", *table))
    except (ProgramNotFoundError, InputError):
        return ""


def _from_markdown(markdown: str) -> str:
    """Of the program's tables, whose text is all escaped: headings, notes, lists and tables."""

    def plain(text: str) -> str:
        return re.sub(r"\\(.)", r"\1", text)

    def cells(line: str) -> list[str]:
        return [plain(cell[1:-1]) for cell in re.findall(r"((?:\\.|[^|\\])+)\|", line)]

    parts = []
    for block in markdown.strip().split("\n\n")[1:]:
        lines = block.split("\n")
        if block.startswith("## "):
            parts.append(f"<h3>{escape(plain(block[3:]))}</h3>")
        elif block.startswith("|"):
            numeric = [rule.endswith(":") for rule in lines[1].strip("|").split("|")]
            parts.append(_table([cell.strip() for cell in cells(lines[0])], map(cells, lines[2:]), numeric))
        elif block.startswith("- "):
            parts.append("<ul>" + "".join(f"<li>{escape(plain(line[2:]))}</li>" for line in lines) + "</ul>")
        elif note := re.fullmatch(r"\*\*(.*?:)\*\*(.*)", block, re.DOTALL):
            parts.append(f"<p><b>{escape(plain(note[1]))}</b>{escape(plain(note[2]))}</p>")
        else:
            parts.append(f"<p>{escape(plain(block))}</p>")
    return "\n".join(parts)


def _plain_tables(result: xr.Dataset, observables: Sequence[str]) -> Iterator[str]:
    yield "<p>These numbers are not rounded to their errors, which takes the program pqscan.</p>"
    unbinned = [name for name in names(result) if result[name].attrs["extent"] != "bin"]
    for name in observables or unbinned or names(result):
        centre, lower, upper = band(result, name)
        axes = [str(axis) for axis in centre.dims]
        numbers = zip(*(np.ravel(part.values) for part in (centre, upper - centre, centre - lower)))
        rows = [
            [*map(str, place), *(f"{number:.6g}" for number in row)]
            for place, row in zip(itertools.product(*(labels(centre, axis) for axis in axes)), numbers)
            if np.isfinite(row[0])
        ]
        unit = f" [{centre.attrs['units']}]" if centre.attrs["units"] else ""
        yield f"<h3>{escape(name + unit)}: {escape(centre.attrs['long_name'])}</h3>"
        yield _table([*axes, "value", "plus", "minus"], rows[:_MOST_PLAIN_ROWS], [False] * len(axes) + [True] * 3)
        if len(rows) > _MOST_PLAIN_ROWS:
            yield f"<p>The first {_MOST_PLAIN_ROWS} of {len(rows)} values.</p>"
    yield from (f"<p><b>Please cite:</b> {escape(paper)}</p>" for paper in listed(result, "citations"))


def _inputs(result: xr.Dataset) -> str:
    first = result.isel(point=0) if "point" in result.dims else result
    first = first.isel(variation=0)
    parts = []
    if "convention" in first.dims:
        rows = zip(*(first[f"convention{field}"].values for field in ("", "_value", "_meaning")))
        parts.append(_table(["convention", "choice", "meaning"], rows, [False] * 3))
    if "parameter" in first.dims:
        roles = dict.fromkeys(labels(result, "fit_parameter"), "fitted")
        roles |= dict.fromkeys(labels(result, "scan_parameter"), "scanned")
        fields = ("", "_value", "_plus", "_minus", "_unit", "_source")
        lines = [
            [name, roles.get(name, f"{value:.10g}"), _error(plus, minus), unit, source]
            for name, value, plus, minus, unit, source in zip(*(first[f"parameter{each}"].values for each in fields))
        ]
        parts.append(
            _table(["parameter", "value", "error", "unit", "source"], lines, [False, True, True, False, False])
        )
    parts.append(
        f"<details><summary>The job, which runs alone</summary><pre>{escape(result.attrs['job'])}</pre></details>"
    )
    return "\n".join(parts)


def _error(plus: float, minus: float) -> str:
    if plus == minus:
        return f"±{plus:.6g}" if plus else ""
    return f"+{plus:.6g} −{minus:.6g}"
