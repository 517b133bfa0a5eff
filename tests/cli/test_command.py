"""A user's own program as the model."""

import math
import re
import shutil
import signal
import subprocess

import h5py
import numpy as np
import pytest
from conftest import need
from running import bits, process_fields, wait_until

BUDGET = '[parameters]\nx = { value = 2, error = 1 }\nunused = { value = 0, error = 1 }\n[budget]\nx = ["x"]\n'


def write_job(pqscan, script, keys="", command='["./model", "{x}", "{folder}"]', rest=BUDGET):
    """The script gets x as $1 and the job's folder as $2."""
    pqscan.write("model", "#!/bin/sh\n" + script + "\n", executable=True)
    return pqscan.write("job.toml", f'model = "command"\ncommand = {command}\nobservables = ["y"]\n{keys}\n{rest}')


def dataset(pqscan, name, result="job.h5"):
    with h5py.File(pqscan.folder / result) as file:
        return (file[name].asstr() if file[name].dtype == object else file[name])[...]


def starts(pqscan):
    """What the script has appended to the file `starts` since the last call."""
    path = pqscan.folder / "starts"
    lines = sorted(path.read_text().splitlines()) if path.exists() else []
    path.unlink(missing_ok=True)
    return lines


def test_the_fortran_example_meets_its_closed_form_on_threads_and_ranks(pqscan):
    need("gfortran")
    shutil.copytree(pqscan.root / "examples" / "fortran", pqscan.folder / "example")
    subprocess.run(["gfortran", "-O2", "-o", "decay", "decay.f90"], cwd=pqscan.folder / "example", check=True)
    pqscan("run", "example/budget.toml")
    pqscan("run", "example/budget.toml", "-o", "ranks.h5", ranks=3)
    assert bits(pqscan.folder / "ranks.h5") == bits(pqscan.folder / "budget.h5")

    def rate(low, high):
        angle = [math.atan((omega**2 - 0.775**2) / (0.775 * 0.149)) for omega in (low, high)]
        return 1e-4 * math.cos(0.227) ** 2 * (angle[1] - angle[0]) / math.pi

    assert dataset(pqscan, "BR", "budget.h5")[0, 0] == pytest.approx(rate(0.28, 2), rel=1e-10, abs=0)
    assert dataset(pqscan, "BR_plus", "budget.h5")[0, 0] == pytest.approx(0.21 * rate(0.28, 2), rel=1e-9, abs=0)
    assert dataset(pqscan, "dBR_domega", "budget.h5")[0, 3, 0] == pytest.approx(rate(0.7, 0.8) / 0.1, rel=1e-10, abs=0)


def test_arguments_arrive_as_typed_in_an_empty_folder(pqscan):
    script = 'test -z "$(ls -A)" || exit 1; touch litter; printf "%s|%s|%s\\n" "$1" "$3" "$4" >> "$2/starts"; echo y 1'
    command = """["./model", "{x}", "{folder}", "$(touch hacked); * '{{x}}'", "{channel}"]"""
    write_job(pqscan, script, 'channels = ["a b"]', command, "[parameters]\nx = 0.30000000000000004\n")
    pqscan("run", "job.toml")
    assert starts(pqscan) == ["0.30000000000000004|$(touch hacked); * '{x}'|a b"]


def test_items_that_the_program_cannot_tell_apart_start_it_once(pqscan):
    write_job(pqscan, 'echo $1 >> "$2/starts"; echo y $1 0.25', rest=BUDGET + 'unused = ["unused"]\n')
    pqscan("run", "job.toml")
    assert starts(pqscan) == ["1", "2", "3"]
    assert dataset(pqscan, "y").tolist() == [[2, 3, 1, 2, 2]]
    assert dataset(pqscan, "y_numerical_error")[0, 0] == 0.25


def test_bins_windows_and_seeds(pqscan):
    keys = 'binned = ["y_q2"]\nwindowed = ["y_window"]\nchannels = ["a", "b"]'
    ranges = "[bins]\nq2 = { edges = [1, 2, 4] }\n[windows]\nlow = [0.5, 3]\n"
    command = '["./model", "{x}", "{seed}", "{from}", "{to}", "{channel}"]'
    write_job(pqscan, "echo y $2; echo y_q2 $4; echo y_window $3", keys, command, BUDGET + ranges)
    pqscan("run", "job.toml")
    assert dataset(pqscan, "y_q2")[0, :, 0].tolist() == [2, 4]
    assert dataset(pqscan, "y_window")[1, 0, 0] == 0.5
    seeds = dataset(pqscan, "y")
    assert (seeds == seeds[:, :1]).all()
    pqscan("run", "job.toml", "--seed", 2, "-o", "other.h5")
    assert len({*seeds[:, 0], *dataset(pqscan, "y", "other.h5")[:, 0]}) == 4


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ("kill -SEGV $$", "was killed by signal 11"),
        ("echo y 3; exit 4", "exited with status 4"),
        ("echo y NaN; exit", "printed 'y NaN'"),
        ("echo y = 3; head -c 300000 /dev/zero; exit", "only 'y = 3'"),
        ("exec sleep 600", "was killed at its timeout of 2 s"),
    ],
)
def test_a_fault_fails_its_item_only_and_a_rerun_retries_only_that(pqscan, fault, reason):
    script = f"""
        echo $1 >> "$2/starts"
        if [ $1 = 3 ] && [ ! -e "$2/mended" ]; then echo last words >&2; {fault}; fi
        echo y $1"""
    write_job(pqscan, script, 'timeout = "2s"' if "timeout" in reason else "")
    errors = pqscan("run", "job.toml", status=1).stderr
    assert reason in errors
    assert "x+" in errors
    assert starts(pqscan) == ["1", "2", "3", "3"]
    assert dataset(pqscan, "status").tolist() == [[0, 1, 0]]
    assert "last words" in dataset(pqscan, "status_reason")[0, 1]
    np.testing.assert_array_equal(dataset(pqscan, "y"), [[2, math.nan, 1]])
    assert np.isnan(dataset(pqscan, "y_total_plus")).all()
    assert "1 items failed" in pqscan("status", "job.h5", status=1).stdout

    pqscan.write("mended", "")
    write_job(pqscan, script, 'timeout = "1h"')
    pqscan("run", "job.toml")
    assert starts(pqscan) == ["3"]
    assert dataset(pqscan, "y_total_plus").tolist() == [1]


def test_a_dry_run_goes_by_the_typical_time_and_starts_nothing(pqscan):
    sample = "[parameters]\nx = { value = 2, error = 1 }\n[sample]\ncount = 72000\n"
    write_job(pqscan, 'echo $1 >> "$2/starts"', 'typical_time = "1m"', rest=sample)
    assert re.search(r"whole job  7200[01] tasks and 50d0h", pqscan("run", "job.toml", "--dry-run").stdout)
    write_job(pqscan, 'echo $1 >> "$2/starts"', 'typical_time = "1m"')
    assert "core time  3m0" in pqscan("submit", "job.toml", "--dry-run").stdout
    assert starts(pqscan) == []


def test_a_passing_fault_is_retried(pqscan):
    write_job(pqscan, 'mkdir "$2/tried-$1" && exit 1; echo y $1')
    pqscan("run", "job.toml")


@pytest.mark.parametrize("changed", ["model", "grid.dat", "tables/deep/one", "script.txt", "card"])
def test_a_changed_file_never_meets_its_old_results(pqscan, changed):
    for name in ["grid.dat", "tables/deep/one", "script.txt", "card"]:
        pqscan.write(name, "1\n")
    keys = 'depends = ["grid.dat", "tables"]\ninput = "card"'
    write_job(pqscan, 'echo y $(cat "$2")', keys, '["./model", "{x}", "script.txt"]')
    pqscan("run", "job.toml")
    (pqscan.folder / changed).touch()
    assert "finished already" in pqscan("run", "job.toml").stderr
    with (pqscan.folder / changed).open("a") as file:
        file.write("\n")
    assert "have changed" in pqscan.refuses("run", "job.toml")
    assert "3 tasks computed, 0 from" in pqscan("run", "job.toml", "--force").stderr


def test_a_program_that_changes_during_the_run_gives_no_result(pqscan):
    write_job(pqscan, 'touch -d yesterday "$0"; echo y $1')
    assert "has changed during the run" in pqscan("run", "job.toml", status=1).stderr
    assert np.isnan(dataset(pqscan, "y")).all()


def test_a_job_moves_with_its_folder(pqscan):
    top = pqscan.folder
    pqscan.folder = top / "old"
    write_job(pqscan, "echo y $1")
    pqscan("run", "job.toml")
    pqscan.folder = pqscan.folder.rename(top / "new {x} $place")
    assert "finished already" in pqscan("run", "job.toml").stderr
    assert "0 tasks computed, 3 from" in pqscan("run", "job.toml", "--force").stderr


def test_a_template_saved_on_windows_is_the_same_template(pqscan):
    write_job(pqscan, "cat", 'input = "card"', '["./model"]')
    pqscan.write("card", "y {x}\n")
    pqscan("run", "job.toml")
    (pqscan.folder / "card").write_bytes(b"\xef\xbb\xbfy {x}\r")
    assert "finished already" in pqscan("run", "job.toml").stderr


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL, "time limit", "its own exit"])
def test_no_process_and_no_file_outlives_the_run(pqscan, ending):
    wait = "" if ending == "its own exit" else "wait;"
    write_job(pqscan, f'sleep 600 & echo $$ $! >> "$2/starts"; {wait} echo y $1')
    scratch = pqscan.folder / "scratch"
    scratch.mkdir()
    limit = ["--time-limit", "2s"] if ending == "time limit" else []
    process = pqscan.start("run", "job.toml", *limit, env={"TMPDIR": str(scratch)})
    wait_until((pqscan.folder / "starts").exists)
    if isinstance(ending, signal.Signals):
        process.send_signal(ending)
    errors = process.communicate(timeout=300)[1]
    assert process.returncode == {signal.SIGKILL: -9, "its own exit": 0}.get(ending, 75)
    assert "failed" not in errors
    children = " ".join(starts(pqscan)).split()
    wait_until(lambda: not any(map(process_fields, children)) and not any(scratch.iterdir()), 60)


@pytest.mark.parametrize(
    ("command", "keys", "message"),
    [
        ('"./model {x}"', "", "job.toml:2:1: 'command' must list the program"),
        ('["./modle"]', "", "has it been built?"),
        ('["sh model"]', "", "give each argument as a text of its own"),
        ('["./job.toml"]', "", "chmod +x"),
        ('["./model", "{X}"]', "", "did you mean 'x'?"),
        ('["./model"]', 'input = "card"', "card:2: unknown name in {chanel}; did you mean 'channel'?"),
        ('["./model"]', 'depends = ["grid.dat"]', "there is no such file"),
        ('["./model"]', 'channels = ["a", "b"]', "never told its channel"),
        ('["./model"]', 'binned = ["z"]', "never told its bin"),
        ('["./model", "{to}"]', 'binned = ["y"]', "'y' is listed twice"),
        ('["./model", "{to}"]', 'binned = ["y_plus"]', "y_plus"),
        ('["./model", "{to}"]', 'binned = ["a/b"]', "cannot name a dataset"),
        ('["./model"]', "timeout = 10", "must be a duration"),
        ('["./windows"]', "", "Windows line ends"),
    ],
)
def test_a_bad_config_is_refused_before_the_program_starts(pqscan, command, keys, message):
    pqscan.write("card", "{x}\n{chanel}\n")
    pqscan.write("windows", "", executable=True).write_bytes(b"#!/bin/sh\r\necho y 1\r\n")
    write_job(pqscan, "echo y 1", keys, command)
    assert message in pqscan.refuses("run", "job.toml")
