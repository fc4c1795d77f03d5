"""Native code must give the interpreter's bits, and its errors.

SCRIPT_SEEDS="100:2000" in the environment tries that range of random scripts instead.
"""
import ctypes
import json
import os
import textwrap

import numpy
import pytest
from conftest import ROOT
from random_loops import random_loops
from random_rules import random_rules
from random_scripts import random_script

SEEDS = range(*map(int, os.environ.get("SCRIPT_SEEDS", "0:30").split(":")))
GAMES = sorted([*(ROOT / "bench" / "scripts").glob("*.py"),
                *(ROOT / "tests" / "program" / "native_games").glob("*.py")])
with open("/proc/cpuinfo", encoding="utf-8") as processor:
    FLAGS = set(processor.read().split())
WAYS = [("native", "auto"), *[("lanes", simd) for simd, flag in
                              (("avx512", "avx512dq"), ("avx2", "avx2")) if flag in FLAGS]]
FALLBACK = "The interpreter played these games"

COUNTDOWN = """\
import random

def game(start=30):
    left, turns = start, 0
    while left > 0:
        turns += 1
        left -= random.randint(0, 3)
    return {"turns": turns, "left": left}
"""


@pytest.fixture
def play(oddsmith):
    def run(config, way, *settings, simd="auto", threads=1, status=0, environment=None, **options):
        return oddsmith("run", config, "--force", "--format=json", f"--simd={simd}",
                        f"--threads={threads}", "--set=method=simulate",
                        *[f"--set={setting}" for setting in settings], status=status,
                        env={**os.environ, "ODDSMITH_PLAY": way, **(environment or {})}, **options)

    return run


@pytest.fixture
def agree(play):
    """Requires every way to answer as the interpreter does, and returns that one's run."""

    def compare(config, *settings, compiles=True):
        reference = play(config, "interpreter", *settings, status=None)
        for way, simd in WAYS:
            done = play(config, way, *settings, simd=simd, status=reference.returncode)
            assert done.stdout == reference.stdout, (way, simd)
            assert done.returncode != 2 or done.stderr == reference.stderr, (way, simd)
            assert "LLVM" not in done.stderr
            assert not (compiles and FALLBACK in done.stderr), done.stderr
        return reference

    return compare


@pytest.mark.parametrize("seed", SEEDS)
def test_random_scripts(agree, write, seed):
    script = write("script.py", random_script(seed, length=8, lists=seed % 3 == 0))
    agree(script, "games=200", "sweep.size=[3,4]", compiles=False)


@pytest.mark.parametrize("seed", SEEDS)
def test_random_loops(agree, write, seed):
    agree(write("script.py", random_loops(seed)), "games=200", compiles=False)


@pytest.mark.parametrize("body, mean", [
    ("x = random.randint(1, 2)\nif x == 2:\n    while random.random() < 0.99: pass\nreturn x", 1.5),
    ("gold = [0] * 30\nfor _ in range(3000): gold[random.randint(0, 29)] += 30_000_000\n"
     "return gold[0]", 3e9),
    ("deck = list(range(30))\nrandom.shuffle(deck)\nhand = []\n"
     "if random.random() < 0.5: hand.append(100)\nhand.extend(deck)\nreturn sum(hand)", 485)],
    ids=["pinned across a loop", "large in memory", "a length of 0 or 1"])
def test_what_lanes_know_of_a_value_is_true(agree, write, body, mean):
    script = write("game.py", "import random\ndef game():\n" + textwrap.indent(body, "    "))
    row, = json.loads(agree(script, "games=500").stdout)
    assert row["sim_mean"] == pytest.approx(mean, abs=4 * row["sim_mean_se"])


@pytest.mark.parametrize("path", GAMES, ids=lambda path: path.stem)
def test_games_of_every_sort_are_compiled(agree, path):
    assert json.loads(agree(path, "games=200").stdout)[0]["status"] == "ok"


def test_rules(agree):
    done = agree(ROOT / "bench" / "workloads" / "season-as-rules.toml", "games=200")
    assert json.loads(done.stdout)[0]["sim_mean_wins"] == pytest.approx(812.65, abs=5)


@pytest.mark.parametrize("seed", SEEDS[::2])
def test_random_rules(agree, write, seed):
    metrics = ["mean", "mean_gold", "end_low", *["mean_b_after_5"] * (seed % 4 == 0)]
    config = write("game.toml", random_rules(seed, has_choices=False))
    agree(config, "games=200", f"metrics={json.dumps(metrics)}")


def test_a_die_that_reads_the_state(agree, write):
    config = write("game.toml", """\
[model]
kind = "rules"
state = { left = 3 }
end = { done = "left == 0" }
[[model.rule]]
roll = { d = { sides = 6, count = "left" } }
cost = { gold = "d" }
set = { left = "left - 1" }
""")
    row, = json.loads(agree(config, "games=10000", 'metrics=["mean_gold"]').stdout)
    assert row["sim_mean_gold"] == pytest.approx(3.5 * (3 + 2 + 1), abs=0.2)


def test_a_chain(agree, write):
    rows = ", ".join(f"{{ from = {n}, to = {n + step}, p = 0.5 }}"
                     for n in range(9) for step in (1, 2))
    config = write("chain.toml", f"""\
[model]
kind = "chain"
start = 0
end = {{ done = [9, 10] }}
transitions = [{rows}]
""")
    row, = json.loads(agree(config, "games=10000", 'metrics=["mean_state_after_3"]').stdout)
    assert row["sim_mean_state_after_3"] == pytest.approx(3 * 1.5, abs=0.05)


CLIMB = """\
[model]
kind = "rules"
state = { level = 0, tired = 0 }
end = { top = "level >= TOP" }
[[model.rule]]
when = "tired < 2"
outcomes = [{ p = 0.5, set = { level = "level + 1" }, cost = { gold = "level" } },
            { p = 0.3, set = { tired = "tired + 1" }, cost = { turns = 0, gold = -1 } },
            { p = 0.2, set = { level = "max(0, level - 1)" }, cost = { turns = 2 } }]
[[model.rule]]
when = "tired == 2"
set = { tired = 0 }
cost = { turns = 3 }
[analysis]
horizon = 12
"""


@pytest.mark.parametrize("top, more", [(4, []), (4, ["mean"]), (1000, [])])
def test_the_course_of_a_game_of_rules(agree, oddsmith, write, top, more):
    config = write("climb.toml", CLIMB.replace("TOP", str(top)))
    metrics = ["mean_level_by_turn", "mean_gold_after_5", "end_top_after_9", *more]
    asked = "metrics=" + json.dumps([*metrics, "after_7_tired"])
    played, = json.loads(agree(config, asked, "games=20000").stdout)
    exact, = json.loads(oddsmith("run", config, "--force", "--format=json", "--set", asked).stdout)
    for name in metrics:
        got, error, true = (numpy.array([*x.values()] if isinstance(x, dict) else x) for x in
                            (played[f"sim_{name}"], played[f"sim_{name}_se"], exact[name]))
        assert numpy.all(abs(got - true) <= 4 * error + 1e-12), name
    assert played["sim_after_7_tired"] == pytest.approx(exact["after_7_tired"], abs=0.015)


@pytest.mark.parametrize("mistake, message", [
    ("[1, 2, 3][left + 3]", "index 3 is out of range"),
    ("7 // left", "division by zero"),
    ("(left + 2) ** 2 * 2 ** 61", "does not fit in 64 bits")])
def test_a_rare_fault_has_the_message_of_the_interpreter(agree, write, mistake, message):
    rarely = f"    if random.random() < 0.02:\n        turns += {mistake}\n    return {{"
    done = agree(write("script.py", COUNTDOWN.replace("    return {", rarely)), "games=3000",
                 compiles=False)
    assert done.returncode == 2 and message in done.stderr


@pytest.mark.parametrize("growth", ["total * 3", "total + total + 1", "total << 1", "total * total",
                                    "-total - total", "total * (left % 5) // (left % 3 - 3)"])
def test_numbers_that_outgrow_a_lane(agree, write, growth):
    source = COUNTDOWN.replace("left, turns = start, 0", "left, turns, total = start, 0, 3000")
    source = source.replace("turns += 1", f"turns += 1\n        if abs(total) < 3_000_000_000:\n"
                                          f"            total = {growth}")
    done = agree(write("script.py", source.replace('"left": left', '"total": total')), "games=500",
                 compiles=False)
    assert done.returncode == 0


def test_games_that_are_cut_off(agree, write):
    done = agree(write("script.py", COUNTDOWN), "games=3000", "max_turns=20",
                 'metrics=["p10", "mean"]')
    assert 1000 < json.loads(done.stdout)[0]["sim_cut_off"] < 2000


def test_a_rare_loop_that_never_ends_is_no_cut_off(agree, write):
    stuck = "    is_stuck = random.random() < 0.002\n    while is_stuck:\n        left = 1\n"
    done = agree(write("script.py", COUNTDOWN.replace("    return {", stuck + "    return {")),
                 "games=3000")
    assert done.returncode == 2 and "never ends" in done.stderr


def test_a_sweep_on_two_threads(play, write):
    settings = "games=9000", "sweep.start=[3,40,5]"
    script = write("script.py", COUNTDOWN)
    assert (play(script, "lanes", *settings, threads=2).stdout
            == play(script, "interpreter", *settings).stdout)


def test_without_llvm_the_interpreter_plays_and_says_so(play, write, tmp_path):
    script = write("script.py", COUNTDOWN)
    done = play(script, "native", environment={"ODDSMITH_LLVM": str(tmp_path / "missing.so")})
    assert FALLBACK in done.stderr and "missing.so" in done.stderr
    assert done.stdout == play(script, "native").stdout


def test_without_executable_memory_the_interpreter_plays_and_says_so(play, write):
    set_mdwe, get_mdwe, refuse_exec_gain = 65, 66, 1
    prctl = ctypes.CDLL(None).prctl
    if prctl(get_mdwe, *[ctypes.c_ulong(0)] * 4) < 0:
        pytest.skip("Linux forbids executable memory on request from 6.3 on")
    script = write("script.py", COUNTDOWN)
    done = play(script, "native", preexec_fn=lambda: prctl(
        set_mdwe, *map(ctypes.c_ulong, (refuse_exec_gain, 0, 0, 0))))
    assert FALLBACK in done.stderr and "executable" in done.stderr
    assert done.stdout == play(script, "native").stdout


@pytest.mark.parametrize("games, loads", [(20, False), (50_000, True)])
def test_only_a_job_that_repays_it_loads_llvm(play, games, loads):
    done = play(ROOT / "bench" / "scripts" / "season.py", "auto", f"games={games}",
                environment={"LD_DEBUG": "files"})
    assert ("libLLVM" in done.stderr) == loads


def test_an_unknown_way_is_refused(play, write):
    assert "`lanes`" in play(write("script.py", COUNTDOWN), "lane", status=2).stderr
