"""What `pqscan plot` starts, from a temporary folder that holds the package. Any Python 3 must get through it."""

import importlib
import os
import sys

UNSUITED = 69


def complaint() -> str:
    if sys.version_info < (3, 10):  # noqa: UP036
        return "is Python " + sys.version.split()[0]
    missing = []
    for name in ("h5py", "xarray", "matplotlib"):
        try:
            importlib.import_module(name)
        except ModuleNotFoundError as error:
            missing.append(str(error.name))
        except Exception as error:
            return "cannot import " + name + ": " + str(error)
    return "lacks " + ", ".join(sorted(set(missing))) if missing else ""


if __name__ == "__main__":
    reason = complaint()
    if reason:
        with open(os.path.join(os.path.dirname(__file__), "complaint"), "w") as file:
            file.write(reason)
        sys.exit(UNSUITED)
    sys.exit(importlib.import_module("pqscan.__main__").main())
