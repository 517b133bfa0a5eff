"""Writes a job that is given as a dictionary. The standard library only reads TOML."""

import json
import os
import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from ._errors import InputError


def dumps(job: Mapping[str, Any]) -> str:
    """A line for each key of each table, so that the program's line numbers point at one."""
    tables = {key: item for key, item in job.items() if isinstance(item, Mapping)}
    lines = [_pair(key, item) for key, item in job.items() if key not in tables]
    for name, table in tables.items():
        lines += [f"[{_key(name)}]", *(_pair(key, item) for key, item in table.items())]
    return "\n".join(lines) + "\n"


def _key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", str(key)) else _value(key, str(key))


def _pair(key: str, item: Any) -> str:
    return f"{_key(key)} = {_value(key, item)}"


def _value(key: str, item: Any) -> str:
    if isinstance(item, np.ndarray | np.generic):
        item = item.tolist()
    if isinstance(item, os.PathLike):
        item = os.fspath(item)
    if isinstance(item, str | bool):
        return json.dumps(item, ensure_ascii=False)
    if isinstance(item, int | float):
        return repr(item)
    if isinstance(item, Mapping):
        return "{ " + ", ".join(_pair(*entry) for entry in item.items()) + " }"
    if isinstance(item, list | tuple | range):
        return "[" + ", ".join(_value(key, each) for each in item) + "]"
    raise InputError(f"'{key}' of the job is {item!r}, but must be text, a number, a truth value, a list or a dict")
