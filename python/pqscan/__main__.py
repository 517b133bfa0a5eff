"""`python -m pqscan FILE`: what `pqscan plot FILE` does, also where the program is not installed."""

import argparse
import os
import signal
import sys
import warnings
from pathlib import Path

from . import Error, InputError, open, plot

# A login node is shared.
_MOST_PROCESSES = 4


def main() -> int:
    parser = argparse.ArgumentParser("python -m pqscan", description="Draw a result of pqscan, as PDF and PNG.")
    parser.add_argument("file", metavar="FILE", type=Path, help="a result of `pqscan run`")
    parser.add_argument("-o", "--output", metavar="DIR", help="the folder for the figures; by default NAME-plots")
    parser.add_argument("--html", action="store_true", help="also write one page with the tables, plots and inputs")
    parser.add_argument("--observable", metavar="NAME", action="append", help="draw only this one; may be repeated")
    parser.add_argument("--with", metavar="CSV", dest="published", help="the published values to draw beside ours")
    arguments = parser.parse_args()
    warnings.formatwarning = lambda message, *_, **__: f"warning: {message}\n"
    try:
        for path in plot.save(
            open(arguments.file),
            arguments.output or f"{arguments.file.stem}-plots",
            observables=[name for names in arguments.observable or () for name in names.split(",")],
            published=arguments.published,
            html=arguments.html,
            processes=min(os.cpu_count() or 1, _MOST_PROCESSES),
        ):
            print(path)
    except (InputError, FileNotFoundError) as error:
        print(error, file=sys.stderr)
        return 2
    except (Error, OSError) as error:
        print(f"pqscan: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    return 0


if __name__ == "__main__":
    sys.exit(main())
