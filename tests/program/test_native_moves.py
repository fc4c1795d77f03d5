"""A graph that is explored by native code must be the interpreter's, with its errors."""
import json
import os
from random import Random

import pytest
from conftest import ROOT

TERMS = ["a + {n}", "b - d", "a * {n} + c", "floor((a - b) / {n})", "abs(b - c)", "min(a, d + c)",
         "max(b, {n})", "round(a * 0.37)", "floor(sqrt(a + d))", "mod(c - a, {n})", "d ^ 2",
         "steps[mod(a + d, 4)]", "if(a / {n} < b * 0.5, c, d)", "ceil(min(a * 0.3, b / 7))"]
DICE = ["d4", "2d3", "3d4kh1"]


def random_rules(seed):
    random = Random(seed)

    def term():
        return random.choice(TERMS).format(n=random.randint(2, 7))

    def effect():
        return f'a = "a + 1", b = "mod(b + {term()}, 23)", c = "mod(c + {term()}, 23)"'

    def rule(when):
        return f"""
[[model.rule]]
when = "{when}"
roll = {{ d = "{random.choice(DICE)}" }}
outcomes = [{{ p = "p", set = {{ {effect()} }}, cost = {{ gold = "{term()}" }} }},
            {{ p = "(1 - p) / (2 + mod(b, 3))", set = {{ {effect()} }}, cost = {{ gold = "p" }} }},
            {{ p = "rest", set = {{ a = "a + d" }} }}]
"""

    aim = 'choose = { maximize = "gold", opponent = "mod(c, 3) == 0" }' if seed % 2 else ""
    return f"""\
[params]
steps = [3, 1, 4, 1]
[sweep]
p = {[0.3] if seed % 3 else [0.3, 0.45]}
[model]
kind = "rules"
state = {{ a = 0, b = 0, c = 0 }}
end = {{ low = "a >= 25 and b < 9", high = "a >= 25 and b >= 9" }}
{aim}
{rule("b < 15")}{rule("b >= 5" if aim else "b >= 15")}
[analysis]
metrics = ["mean", "mean_gold", "end_low"]
"""


@pytest.fixture
def agree(oddsmith):
    def compare(config, *settings, status=0):
        interpreted, native = (
            oddsmith("run", config, "--force", "--format=json", f"--threads={threads}",
                     *[f"--set={setting}" for setting in settings], status=status,
                     env={**os.environ, "ODDSMITH_PLAY": way})
            for way, threads in (("interpreter", 1), ("native", 2)))
        assert native.stdout == interpreted.stdout
        assert status == 0 or native.stderr == interpreted.stderr
        assert "The interpreter" not in native.stderr
        return native

    return compare


@pytest.mark.parametrize("seed", range(12))
def test_random_rules(agree, write, seed):
    rows = json.loads(agree(write("game.toml", random_rules(seed))).stdout)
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
