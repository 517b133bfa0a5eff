"""The hadronic model through the real program."""

import re
import shutil
import subprocess

import numpy as np
import pytest
import xarray

CHANNELS = ("D0_rho", "Dp_rho", "Ds_rho")


def result_of(pqscan, job, *options):
    pqscan("run", job, "-o", "result.h5", "--force", "--threads", 1, *options)
    return xarray.load_dataset(pqscan.folder / "result.h5")


def test_the_readme_shows_what_the_main_job_prints(pqscan):
    def rows(text):
        found = re.findall(r"^(D[0ps]_rho\d*) +(?:10\S+ +)?(\S+) +\+(\S+) +-(\S+)", text, re.MULTILINE)
        return [name for name, *_ in found], [number for _, *numbers in found for number in numbers]

    names, shown = rows((pqscan.root / "README.md").read_text())
    printed_names, printed = rows(pqscan("run", "bc-d-pipi").stdout)
    assert names == printed_names
    assert len(names) == 18
    for ours, theirs in zip(printed, shown, strict=True):
        last_digit = 10.0 ** -min(len(text.partition(".")[2]) for text in (ours, theirs))
        assert abs(float(ours) - float(theirs)) < 1.01 * last_digit


def test_the_full_budget_adds_sources_to_the_papers(pqscan):
    full = result_of(pqscan, "bc-d-pipi-full", "--channel", "Ds_rho").sel(channel="Ds_rho")
    assert list(full.source.values[5:]) == ["t_scale", "Lambda_QCD", "m_c", "CKM"]
    assert (full.BR_plus.values[5:] > 0).all()
    assert full.BR_total_plus == pytest.approx(np.linalg.norm(full.BR_plus))
    assert (full.dBR_domega_numerical_error <= 1e-3 * full.dBR_domega).all()


def test_conventions_move_rates_more_than_the_quoted_errors(pqscan):
    result = result_of(pqscan, "bc-d-pipi-conventions", "--precision", "1e-2").sel(channel=list(CHANNELS))
    errors = np.maximum(result.BR_plus, result.BR_minus)
    quoted = np.linalg.norm(errors.isel(source=slice(3)), axis=1)
    assert (errors.isel(source=slice(3, None)).max("source") > quoted).all()


def test_k_pi_budget_has_corners_bands_and_peak_shares(pqscan):
    result = result_of(pqscan, "bc-kpi-h", "--channel", "D0_Kstp", "--channel", "pip_Kst0", "--precision", "1e-2")
    assert {"scale++", "scale+-", "scale-+", "scale--"} <= set(result.variation.values)
    assert (result.dBR_domega_total_plus > 0).all()
    assert (result.ACP_omega.sel(channel="pip_Kst0") == 0).all()
    # A plain Breit-Wigner has (2/pi) arctan 2 of its weight within one width of its pole.
    assert result.peak_D0_Kstp.sel(variation="central") == pytest.approx(2 / np.pi * np.arctan(2), abs=0.05)


def test_k_pi_budget_meets_its_precision_beside_a_zero_of_the_amplitude(pqscan):
    result = result_of(pqscan, "bc-kpi-h", "--channel", "eta_Kstp")
    assert (result.dBR_domega_numerical_error <= 1e-3 * result.dBR_domega).all()


def test_the_survey_runs_whole(pqscan):
    survey = result_of(pqscan, "bc-survey", "--precision", "1e-2", "--set", "bc_wave_function=delta")
    assert survey.sizes["channel"] == 43
    assert (survey.status == 0).all()
    assert (survey.BR_numerical_error <= 1e-2 * survey.BR).drop_sel(channel="pip_pi0").all()
    assert (survey.BR == 0).sel(channel="pip_pi0").all()


def test_k_pi_conventions_run_whole(pqscan):
    assert (result_of(pqscan, "bc-kpi-h-conventions").status == 0).all()


@pytest.mark.parametrize("block", [0, 1])
def test_the_manuals_jobs_run(pqscan, block):
    jobs = re.findall(r"```toml\n(.*?)```", (pqscan.root / "docs" / "hadronic.md").read_text(), re.DOTALL)
    assert (result_of(pqscan, pqscan.write("mine.toml", jobs[block]), "--precision", "1e-2").BR > 0).all()


def test_amplitudes_prints_the_formula_and_each_diagram(pqscan):
    text = pqscan("amplitudes", "bc-d-pipi", "D0_rho", "--omega", 0.775).stdout
    assert "V_ub* V_ud [a1 Fe_LL + C1 Me_LL]" in text
    assert "V_cb* V_cd [a1 Fa_LL + C1 Ma_LL]" in text
    real, imaginary = re.search(r"^a \(Fe\) +(\S+) \+ (\S+)i", text, re.MULTILINE).groups()
    assert complex(float(real), float(imaginary)) == pytest.approx(-0.3154 + 9.0970j, abs=1e-3)


@pytest.mark.skipif(shutil.which("pdflatex") is None, reason="pdflatex is not installed")
def test_amplitudes_in_latex_compile(pqscan):
    latex = pqscan("amplitudes", "bc-survey", "Dp_etap", "--format", "latex", "--set", "bc_wave_function=delta").stdout
    pqscan.write("a.tex", rf"\documentclass{{article}}\usepackage{{amsmath}}\begin{{document}}{latex}\end{{document}}")
    subprocess.run(["pdflatex", "-halt-on-error", "a.tex"], cwd=pqscan.folder, check=True, capture_output=True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["bc-d-pipi", "D0_roh"], "did you mean 'D0_rho'"),
        (["bc-d-pipi", "D0_rho", "--omega", 5], "outside phase space"),
        (["bc-d-pipi", "D0_rho", "--omega", "nan"], "outside phase space"),
        (["bc-d-pipi", "D0_rho", "--set", "m_c=5"], "m_c = 5 is unphysical"),
        (["bc-survey", "D0_pip", "--omega", 1], "two-body"),
        (["bc-dsstar-ll", "mumu"], "only the hadronic model"),
    ],
)
def test_amplitudes_refuses(pqscan, arguments, message):
    assert message in pqscan.refuses("amplitudes", *arguments)
