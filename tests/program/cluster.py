"""A private one-node Slurm cluster, and ways to watch its queue."""
import contextlib
import os
import subprocess
import tempfile
import time

import pytest
from conftest import ROOT

SCRIPT = ROOT / "slurm" / "private-cluster.sh"


def wait_for(condition):
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline, slurm("squeue", "--array")
        time.sleep(0.1)


def slurm(*command):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120)
    assert done.returncode == 0, done.stderr
    return done.stdout


def queued(*options, field="%i"):
    return sorted(slurm("squeue", "--noheader", "--array", f"--format={field}", *options).split())


def release():
    slurm("scontrol", "release", ",".join(queued(field="%F")))


def drain():
    wait_for(lambda: not queued())


def clear():
    slurm("scancel", "--partition=main")
    drain()


@contextlib.contextmanager
def private_cluster(*settings):
    """Slurm's commands reach this cluster, and no other, until it is stopped on leaving."""
    # A socket's path is short, so the folder cannot be one of pytest's.
    with (tempfile.TemporaryDirectory(prefix="oddsmith-", dir="/tmp") as folder,
          pytest.MonkeyPatch.context() as patch):
        for name in list(os.environ):
            if name.startswith(("SLURM_", "SBATCH_", "SCANCEL_", "SCONTROL_", "SQUEUE_")):
                patch.delenv(name)
        start = subprocess.run([SCRIPT, "start", folder, *settings], capture_output=True, text=True)
        if start.returncode != 0:
            give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
            give_up(f"the private Slurm cluster cannot start: {start.stderr}")
        try:
            assert start.stdout.startswith("export SLURM_CONF=")
            patch.setenv("SLURM_CONF", start.stdout.strip().partition("=")[2])
            yield
        finally:
            subprocess.run([SCRIPT, "stop", folder], check=True)
