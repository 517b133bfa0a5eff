"""Jobs that build on results, through the straight line a + b x, whose fits have closed forms."""

import re
import shutil
import subprocess
import textwrap

import numpy as np
import pytest
import xarray
from conftest import ROOT

PROGRAM = r"""
    #!/bin/sh
    exec awk -v a="$1" -v b="$2" -v x="$3" 'BEGIN { printf "y %.17g\n", a + b * x }'
"""
LINE = """
    model = "command"
    command = ["./line", "{a}", "{b}", "{from}"]
    channels = ["c"]
    binned = ["y"]
    variable = "x"
    [parameters]
    a = 1
    b = 1
"""
X = np.array([0.0, 1.0, 2.0])
Y = np.array([1.1, 2.9, 5.2])
DESIGN = np.column_stack([np.ones(3), X])
DATA_COVARIANCE = np.array([[1, 0.5, 0], [0.5, 1, 0], [0, 0, 1]]) * 0.1**2
COVARIANCE = np.linalg.inv(DESIGN.T @ np.linalg.solve(DATA_COVARIANCE, DESIGN))
BEST = COVARIANCE @ DESIGN.T @ np.linalg.solve(DATA_COVARIANCE, Y)


@pytest.fixture(scope="module")
def fitted(module_pqscan):
    """A folder with fit.h5: the line fitted to three correlated points, and its values at x = 0, 3 and 5."""
    pqscan = module_pqscan
    pqscan.write("line", PROGRAM, executable=True)
    pqscan.write("line.toml", LINE)
    rows = "".join(f"y,c,{x},{x},{y},0.1\n" for x, y in zip(X, Y))
    pqscan.write("data/points.csv", "observable,channel,from,to,value,error\n" + rows)
    pqscan.write("data/matrix.csv", "1\n0.5,1\n0,0,1\n")
    pqscan.write(
        "fit.toml",
        """
        config = "line.toml"
        bins.x.points = [0, 3, 5]
        [fit]
        free = ["a", "b"]
        [[fit.data]]
        file = "data/points.csv"
        correlations = "data/matrix.csv"
        """,
    )
    pqscan("run", "fit.toml")
    shutil.rmtree(pqscan.folder / "data")
    return pqscan


def load(pqscan, name):
    return xarray.load_dataset(pqscan.folder / name)


def refit(selection):
    return f'config = "line.toml"\n[fit]\nfree = ["a", "b"]\n[[fit.data]]\nfile = "fit.h5"\n{selection}'


def test_a_result_runs_again_without_its_data_files(fitted):
    fitted("run", "fit.h5", "-o", "again.h5")
    first, again = load(fitted, "fit.h5"), load(fitted, "again.h5")
    assert first.fit_value.values == pytest.approx(BEST, rel=1e-6)
    assert again.equals(first)
    assert (again.job, again.attrs["name"], again.config) == (first.job, "fit", "line")


def test_paths_of_a_piped_job_start_at_the_current_folder(fitted):
    process = fitted.start("run", "/dev/stdin", "-o", "piped.h5", stdin=subprocess.PIPE)
    _, messages = process.communicate(textwrap.dedent(LINE) + "[bins]\nx.points = [4]")
    assert process.returncode == 0, messages
    assert load(fitted, "piped.h5").y.item() == 5


def test_parameters_come_from_a_fit_with_their_covariance(fitted):
    fitted.write(
        "next.toml",
        """
        config = "line.toml"
        parameters_from = "fit.h5"
        bins.x.points = [4]
        budget.line.correlated = ["a", "b"]
        """,
    )
    table = fitted("run", "next.toml").stdout
    assert f"± {np.sqrt(COVARIANCE[0, 0]):.3g}," in table
    result = load(fitted, "next.h5")
    slope = np.array([1, 4])
    assert result.y.sel(variation="central").item() == pytest.approx(slope @ BEST, rel=1e-6)
    assert result.y_total_plus.item() == pytest.approx(np.sqrt(slope @ COVARIANCE @ slope), rel=1e-6)


def test_a_results_observables_are_data_that_return_the_same_fit(fitted):
    fitted.write("refit.toml", refit('observables = ["y"]\nrange = [3, 5]'))
    fitted("run", "refit.toml")
    result = load(fitted, "refit.h5")
    assert result.datum_edges.values.tolist() == [[3, 3], [5, 5]]
    assert result.fit_value.values == pytest.approx(BEST, rel=1e-6)
    assert result.fit_covariance.values == pytest.approx(COVARIANCE, rel=1e-6)


@pytest.mark.parametrize(
    ("job", "message"),
    [
        (refit('observables = ["y"]'), "only 2 of the 3 data are independent"),
        (refit('observables = ["Y"]'), "bad.toml:6:16: unknown observable 'Y' of the result; did you mean 'y'?"),
        (refit('observables = ["y"]\nrange = [7, 8]'), "no value with an error"),
        (refit(""), "'observables' is missing"),
        ('config = "line.toml"\nparameters_from = "none.h5"', "bad.toml:2:1: there is no result file 'none.h5'"),
        ('config = "line.toml"\nparameters_from = "line.toml"', "line.toml"),
        ('config = "bc-dsstar-ll"\nparameters_from = "fit.h5"', "has fitted no parameter of this job"),
    ],
)
def test_what_a_result_cannot_give_is_refused(fitted, job, message):
    fitted.write("bad.toml", job)
    assert message in fitted.refuses("run", "bad.toml")


def test_a_fit_of_another_convention_is_not_mixed_in(pqscan):
    pqscan("run", "bc-z-expansion-bgl", "-o", "bgl.h5")
    pqscan.write("job.toml", 'config = "bc-dsstar-ll"\nchannels = ["mumu"]\nparameters_from = "bgl.h5"')
    assert "--set z_form=bgl" in pqscan.refuses("run", "job.toml")
    pqscan("run", "job.toml", "--set", "z_form=bgl")
    fit, result = load(pqscan, "bgl.h5"), load(pqscan, "job.h5")
    assert result.parameter_value.sel(parameter="a0_V").item() == fit.fit_value.sel(fit_parameter="a0_V").item()


def test_wcxf_gives_the_result_of_setting_the_coefficients(pqscan):
    pqscan.write("np.yml", "eft: WET\nbasis: flavio\nscale: 4.8\nvalues:\n  C9_bsmumu: {Re: -1, Im: 0.5}\n  C8_bs: 1")
    pqscan.write("job.toml", 'config = "bc-dsstar-ll"\nchannels = ["mumu"]')
    assert "|C8_bs| = 1" in pqscan("run", "job.toml", "--wcxf", "np.yml", "-o", "file.h5").stderr
    pqscan("run", "job.toml", "--set", "C9_bsmumu_re=-1", "--set", "C9_bsmumu_im=0.5", "-o", "set.h5")
    pqscan("run", "job.toml", "-o", "standard.h5")
    rates = [load(pqscan, name).BR.item() for name in ("file.h5", "set.h5", "standard.h5")]
    assert rates[0] == rates[1] < 0.95 * rates[2]


def test_the_manuals_examples_are_valid(pqscan):
    blocks = re.findall(r"```toml\n(.*?)```", (ROOT / "docs" / "jobs.md").read_text(), re.DOTALL)
    blocks = [block for block in blocks if ".h5" not in block]
    assert len(blocks) >= 8
    for block in blocks:
        head = "" if block.startswith(("config", "extends")) else 'config = "bc-d-pipi"\n'
        pqscan.write("example.toml", head + block)
        pqscan("run", "example.toml", "--dry-run", "--precision", "0.1")
