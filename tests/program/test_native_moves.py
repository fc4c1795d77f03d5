"""A graph that is explored by native code must be the interpreter's, with its errors."""
import json
import os

import pytest
from conftest import ROOT
from random_rules import random_rules


@pytest.fixture
def agree(oddsmith):
    def compare(config, *settings, status=0):
        interpreted, native = (
            oddsmith("run", config, "--force", "--format=json", f"--threads={threads}",
                     *[f"--set={setting}" for setting in settings], *["--quiet"] * (status != 0),
                     status=status,
                     env={**os.environ, "ODDSMITH_PLAY": way})
            for way, threads in (("interpreter", 1), ("native", 2)))
        assert native.stdout == interpreted.stdout
        assert status == 0 or native.stderr == interpreted.stderr
        assert "The interpreter" not in native.stderr
        return native

    return compare


@pytest.mark.parametrize("seed", range(12))
def test_random_rules(agree, write, seed):
    rows = json.loads(agree(write("game.toml", random_rules(seed, seed % 2 == 1))).stdout)
    assert {row["status"] for row in rows} == {"ok"}


@pytest.mark.parametrize("workload, size", [("raid", "HEALTH=20"), ("relay", "POSTS=30")])
def test_prism_models(agree, workload, size):
    done = agree(ROOT / "bench" / "workloads" / f"{workload}.toml", size)
    assert json.loads(done.stdout)[0]["status"] == "ok"


@pytest.mark.parametrize("mistake, message", [
    ("1 + 0 * floor(1 / (5000 - n))", "division by zero"), ("1 + (n == 5000) / 2", "whole"),
    ("steps[n == 5000]", "index")])
def test_a_late_fault_is_told_alike(agree, write, mistake, message):
    config = write("game.toml", f"""\
[params]
steps = [1]
[model]
kind = "rules"
state = {{ n = 0 }}
end = {{ done = "n >= 6000" }}
rule = [{{ set = {{ n = "n + steps[0] * ({mistake})" }} }}]
[analysis]
metrics = ["mean"]
""")
    assert message in agree(config, status=2).stderr
