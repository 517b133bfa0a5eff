"""Calls the program `pqscan`."""

import contextlib
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
import xarray as xr

from . import _reader, _toml
from ._errors import InputError, ProgramNotFoundError, RunError

PathLike = str | os.PathLike[str]
BAD_INPUT = 2
_STDIN = "/dev/stdin"


def run(
    job: PathLike | Mapping[str, Any],
    /,
    *,
    output: PathLike | None = None,
    channels: str | Sequence[str] = (),
    settings: Mapping[str, Any] | None = None,
    precision: float | None = None,
    seed: int | None = None,
    wcxf: PathLike | None = None,
    threads: int | None = None,
    time_limit: str | None = None,
    force: bool = False,
    restart: bool = False,
    progress: bool = False,
    launcher: Sequence[str] = (),
    program: PathLike | None = None,
    **overrides: Any,
) -> xr.Dataset:
    """Runs a job, given as for `pqscan run` or as a dictionary of its keys, and returns the result.

    Any other keyword sets a parameter or a convention, as `--set` does; so does `settings`, which takes any name.
    Without `output` the result is in memory only. `launcher` is a prefix such as `["mpirun", "-n", "8"]`.
    Raises InputError or RunError with the program's message.
    """
    options = [("precision", precision), ("seed", seed), ("wcxf", wcxf), ("threads", threads)]
    options += [("time-limit", time_limit)]
    options += [("channel", name) for name in ([channels] if isinstance(channels, str) else channels)]
    options += [("set", f"{name}={_word(value)}") for name, value in {**(settings or {}), **overrides}.items()]
    command = [*map(str, launcher), find_program(program), "run"]
    command += [f"--{option}={value}" for option, value in options if value is not None]
    command += [flag for flag, on in (("--force", force), ("--restart", restart), ("--quiet", not progress)) if on]
    name, text = (_STDIN, _toml.dumps(job)) if isinstance(job, Mapping) else (os.path.expanduser(job), "")

    # Other nodes may not see this one's /tmp.
    with tempfile.TemporaryDirectory(prefix="pqscan-", dir=os.getcwd() if launcher and not output else None) as folder:
        path = Path(folder, "result.h5") if output is None else Path(output).expanduser()
        earlier = _reader.file_version(path) if path.exists() else None
        status, message = _watch([*command, f"--output={path}", "--", name], text, progress)
        if status == BAD_INPUT:
            raise InputError(_with_lines_quoted(message, text))
        if status != 0:
            written = path.exists() and _reader.file_version(path) != earlier
            partial = _result(path, keep=output is not None) if written else None
            raise RunError(message or f"pqscan ended with status {status}", status, partial)
        if message and not progress:
            warnings.warn(message, stacklevel=2)
        return _result(path, keep=output is not None)


def compare(result: xr.Dataset, published: PathLike | None = None) -> pd.DataFrame:
    """The records of `pqscan compare --format json`: a row for each published value, with ours and the verdict."""
    table = [] if published is None else [f"--with={os.fspath(published)}"]
    return pd.json_normalize(json.loads(ask(result, "compare", "--format=json", *table))["comparisons"])


def ask(result: xr.Dataset, *arguments: str) -> str:
    """What a command prints of the result's file."""
    if "source" not in result.encoding:
        raise InputError("this needs the result's file: use pqscan.open, or give pqscan.run an output")
    command = [find_program(None), *arguments, result.encoding["source"]]
    ended = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace", check=False)
    if ended.returncode == BAD_INPUT:
        raise InputError(ended.stderr.strip())
    if ended.returncode != 0:
        raise RunError(ended.stderr.strip(), ended.returncode)
    return ended.stdout


def find_program(program: PathLike | None) -> str:
    if named := program or os.environ.get("PQSCAN"):
        found = shutil.which(os.path.expanduser(named))
        if found is None:
            raise ProgramNotFoundError(f"there is no program '{named}'" + ("" if program else ", which PQSCAN names"))
        return found
    # The package of a checkout, or of an installed tree, belongs to the program there.
    package = Path(__file__).resolve().parent
    beside = [package / "../../build", package / "../../../../bin"]
    found = shutil.which("pqscan") or shutil.which("pqscan", path=os.pathsep.join(map(os.path.normpath, beside)))
    if found is None:
        raise ProgramNotFoundError("the program pqscan is not on PATH; put it there, or set PQSCAN to its path")
    return found


def _word(value: Any) -> str:
    return str(value).lower() if str(value) in ("True", "False") else str(value)


def _watch(command: list[str], text: str, echo: bool) -> tuple[int, str]:
    """The exit status and the messages of a run."""
    pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    lines = []
    with subprocess.Popen(command, encoding="utf-8", errors="replace", **pipes) as process:
        assert process.stdin is not None and process.stderr is not None
        try:
            # The program may refuse an option before it reads the job.
            with contextlib.suppress(BrokenPipeError), process.stdin:
                process.stdin.write(text)
            for line in process.stderr:
                lines.append(line)
                if echo:
                    sys.stderr.write(line)
        except KeyboardInterrupt:
            # A notebook interrupts only Python. On this signal the program stops so that it can continue.
            process.terminate()
            process.stderr.read()
            raise
    return process.returncode, "".join(lines).strip()


def _with_lines_quoted(message: str, text: str) -> str:
    """The user never saw the text of a dictionary, so its line numbers would say nothing."""
    lines = text.split("\n")
    message = re.sub(rf"{_STDIN}:(\d+)(?::\d+)?", lambda at: f"in `{lines[int(at[1]) - 1][:200]}`", message)
    return message.replace(_STDIN, "the job")


def _result(path: Path, keep: bool) -> xr.Dataset:
    result = _reader.open(path)
    if not keep:
        result.load()
        del result.encoding["source"]
    return result
