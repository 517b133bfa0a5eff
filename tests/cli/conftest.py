"""Fixtures for tests of the real program: $PQSCAN, or else build/pqscan."""

import contextlib
import os
import shutil
import signal
import subprocess
import textwrap
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]

# Lets Open MPI 4 and 5 start as root, with more ranks than cores, and without probing for networks.
MPI_ENVIRONMENT = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "OMPI_MCA_hwloc_base_binding_policy": "none",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_oob_tcp_if_include": "lo",
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
    "PRTE_MCA_hwloc_default_binding_policy": "none",
    # Open MPI leaks in plugins that it unloads, where no suppression reaches. Runs without ranks are still checked.
    "OMPI_MCA_mca_base_env_list": "ASAN_OPTIONS=detect_leaks=0",
}


def need(*programs):
    """Skips the test if a program is missing; in CI, where nothing may be missing, fails it."""
    path = os.pathsep.join([os.environ["PATH"], "/usr/sbin"])
    for program in programs:
        if shutil.which(program, path=path) is None:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} is not installed")


class Pqscan:
    """Runs the program in a folder of its own: `pqscan("run", "job.toml", ranks=2).stdout`."""

    root = ROOT

    def __init__(self, folder):
        self.program = Path(os.environ.get("PQSCAN", ROOT / "build" / "pqscan")).resolve()
        self.folder = folder
        self.started = []

    def __call__(self, *arguments, status=0, timeout=600, **options):
        """Runs to the end and asserts the exit status, unless that is None. The options are those of start()."""
        process = self.start(*arguments, **options)
        stdout, stderr = process.communicate(timeout=timeout)
        if status is not None:
            assert process.returncode == status, f"{process.args} ended with {process.returncode}:\n{stderr}"
        return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)

    def start(self, *arguments, ranks=None, env=None, **options):
        """Starts it, under mpirun if `ranks` is given. `env` adds to the environment; other options go to Popen."""
        launcher = []
        if ranks is not None:
            need("mpirun")
            launcher = ["mpirun", "-n", ranks]
        defaults = {
            "cwd": self.folder,
            "env": os.environ | MPI_ENVIRONMENT | (env or {}),
            "stdin": subprocess.DEVNULL,
            "stdout": subprocess.PIPE,
            "stderr": subprocess.PIPE,
            "encoding": "utf-8",
            "start_new_session": True,
        }
        command = [str(word) for word in [*launcher, self.program, *arguments]]
        self.started.append(subprocess.Popen(command, **(defaults | options)))
        return self.started[-1]

    def refuses(self, *arguments, **options):
        """Asserts that the input is refused with nothing on standard output, and returns the message."""
        result = self(*arguments, status=2, **options)
        assert result.stdout == ""
        return result.stderr

    def write(self, name, text, executable=False):
        """Writes a file in the folder, without the text's common indentation, and returns its path."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text).removeprefix("\n"), encoding="utf-8")
        if executable:
            path.chmod(0o755)
        return path

    def close(self):
        """Ends what a failed test left running. SIGTERM comes first, so that mpirun ends its ranks."""
        for process in self.started:
            for ending in (signal.SIGTERM, signal.SIGKILL):
                if process.poll() is None:
                    os.killpg(process.pid, ending)
                    with contextlib.suppress(subprocess.TimeoutExpired):
                        process.wait(timeout=10)


@pytest.fixture
def pqscan(tmp_path):
    with contextlib.closing(Pqscan(tmp_path)) as program:
        yield program


@pytest.fixture(scope="module")
def module_pqscan(tmp_path_factory):
    """The same with one folder for a whole file of tests, for results that they share."""
    with contextlib.closing(Pqscan(tmp_path_factory.mktemp("module"))) as program:
        yield program
