"""list, init, the help, and slips on the command line."""

import re

import pytest
from conftest import ROOT

CONFIGS = sorted(path.stem for path in (ROOT / "configs").glob("*.toml"))
JOBS = sorted(path.stem for path in (ROOT / "jobs").glob("*.toml"))


def first_words(output, heading):
    block = re.search(rf"^{heading}.*\n((?:  .*\n)+)", output, re.MULTILINE)[1]
    return re.findall(r"^  (\S+)", block, re.MULTILINE)


def test_version_names_release_and_commit(pqscan):
    release = re.search(r"pqscan VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[1]
    assert re.fullmatch(rf"pqscan {release} \(([0-9a-f]{{12,}}(-dirty)?|unknown)\)\n", pqscan("--version").stdout)


def test_list_shows_every_shipped_file_with_a_title(pqscan):
    output = pqscan("list").stdout
    assert first_words(output, "Configs") == CONFIGS
    assert first_words(output, "Jobs") == JOBS
    assert re.findall(r"^  \S+$", output, re.MULTILINE) == []


def test_list_shows_the_names_of_a_config_with_a_files_changes(pqscan):
    pqscan.write("mine.toml", 'extends = "bc-dsstar-ll"\nconventions.angles = "lhcb"\nparameters.tau_Bc = 0.52')
    output = pqscan("list", "mine.toml").stdout
    assert first_words(output, "Channels") == ["ee", "mumu", "tautau", "nunu"]
    assert re.search(r"tau_Bc +0\.52 +\+- 0\.009 +ps +>= 0\n", output)
    assert re.search(r"angles +paper \[lhcb\]", output)
    assert {"BR", "dBR_dq2"} <= set(first_words(output, "Observables"))


@pytest.mark.parametrize("config", CONFIGS)
def test_init_prints_a_job_that_runs_and_settings_that_are_valid(pqscan, config):
    text = pqscan("init", config).stdout
    pqscan.write("mine.toml", text)
    pqscan("run", "mine.toml", "--precision", "0.1")
    pqscan.write("all.toml", re.sub(r"^#(?=\S|   )", "", text, flags=re.MULTILINE))
    pqscan("run", "all.toml", "--dry-run", "--precision", "0.1")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["rnu", "bc-d-pipi"], "unknown command 'rnu'; did you mean 'run'?"),
        (["tabel", "--help"], "did you mean 'table'?"),
        (["run", "bc-d-pipi", "--thread", "2"], "pqscan run: unknown option '--thread'; did you mean '--threads'?"),
        (["run", "--precison=1e-3"], "did you mean '--precision'?"),
        (["--quiet", "run", "bc-d-pipi"], "put '--quiet' after the command 'run'"),
        (["run"], "see `pqscan run --help`"),
        (["run", "bc-dstar-ll"], "did you mean 'bc-dsstar-ll'?"),
        (["init", "bc-z-expansoin"], "did you mean 'bc-z-expansion'?"),
        ([], "Examples:"),
    ],
)
def test_a_slip_gets_the_nearest_name(pqscan, words, message):
    assert message in pqscan.refuses(*words)


def test_one_rank_reports_a_slip(pqscan):
    assert pqscan.refuses("run", "bc-d-pipi", "--froce", ranks=3).count("did you mean '--force'?") == 1


def test_output_that_cannot_be_written_is_a_failure(pqscan):
    with open("/dev/full", "w") as full:
        assert "pqscan: cannot write" in pqscan("init", "bc-z-expansion", stdout=full, status=1).stderr


def test_the_manual_has_every_command_and_option(pqscan):
    manual = (ROOT / "docs" / "commands.md").read_text()
    sections = {part.split()[0]: part for part in manual.split("\n## ")[1:]}
    commands = first_words(pqscan("--help").stdout, "Commands")
    assert sorted(commands) == sorted(sections)

    def documented(command):
        return set(re.findall(r"`(--[a-z][a-z-]*)", "\n".join(re.findall(r"^\| `.*? \|", sections[command], re.M))))

    for command in commands:
        usage = pqscan(command, "--help").stdout
        assert "Example" in usage
        options = set(re.findall(r"^ {2,10}(?:-\w, *)?(--[a-z-]+)", usage, re.MULTILINE)) - {"--help"}
        assert options == documented(command) | (documented("run") if command == "submit" else set()), command
