"""The Python package of this checkout, as `package`, since the name pqscan is the fixture's."""

import importlib
import os
import sys

import matplotlib
from conftest import ROOT, Pqscan

sys.path.insert(0, str(ROOT / "python"))
matplotlib.use("agg")
os.environ["PQSCAN"] = str(Pqscan(ROOT).program)
os.environ["PQSCAN_PYTHON"] = sys.executable

package = importlib.import_module("pqscan")
