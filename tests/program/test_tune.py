"""`oddsmith tune`. Answers are published, or come from closed forms and a plain solve in NumPy."""
import json
import math
import signal
import subprocess

import numpy as np
import pytest

from conftest import PROGRAM

DROP = '[model]\nkind = "loot"\ndrops = "independent"\nitems = [{ name = "x", rate = "RATE" }]\n'
PAIR = """
[model]
kind = "loot"
drops = "exclusive"
items = [{ name = "x", rate = "a" }, { name = "y", rate = "b" }]
"""
BOTH = "vary = { a = { from = 0, to = 1 }, b = { from = 0, to = 1 } }\n"
RATE = "vary = { p = { from = 0, to = 1 } }\n"
SIMULATED = '[analysis]\nmethod = "simulate"\ngames = 20000\n'
ENDLESS = ("tune-layout", "--set", "tune.tolerance=0", "--set", "cells=3000")


def drop(tune, rate="p"):
    """One drop, so that the length is geometric: its mean is 1 / rate."""
    return DROP.replace("RATE", rate) + "[tune]\n" + tune


def board_mean(cells, jumps):
    """Of a d6 whose overshoot stays."""
    ends = dict(map(tuple, jumps))
    moves = np.zeros((cells + 1, cells + 1))
    for cell in range(cells):
        for to in range(cell + 1, cell + 7):
            moves[cell, cell if to > cells else ends.get(to, to)] += 1 / 6
    return np.linalg.solve(np.eye(cells) - moves[:-1, :-1], np.ones(cells))[0]


def shortest_game(cells, jumps):
    ends, reached, turns = dict(map(tuple, jumps)), {0}, 0
    while cells not in reached:
        reached = {ends.get(cell + pips, cell + pips) for cell in reached for pips in range(1, 7)}
        turns += 1
    return turns


@pytest.fixture
def tune(oddsmith, write):
    """The JSON for an example's name, or for the text of a config."""

    def run(config, *options, status=0):
        source = write("game.toml", config) if "\n" in config else config
        found = json.loads(
            oddsmith("tune", source, "--format", "json", *options, status=status).stdout)
        assert found["met"] == (status == 0)
        return found

    return run


def notes(found):
    return " ".join(found["notes"])


def result_of(oddsmith, config, *options):
    oddsmith("run", config, "-o", "result.h5", "--force", *options)
    return json.loads(oddsmith("show", "result.h5", "--format", "json").stdout)[0]


def test_the_dota_constant(tune):
    found = tune("tune-pseudo-random")
    assert found["values"]["c"] == pytest.approx(0.08474409185231699, rel=1e-12)
    assert found["metrics"]["rate_hits"] == pytest.approx(0.25, abs=1e-13)
    assert len(found["solutions"]) == 1 and not found["proven"]


def test_the_table_gives_the_verdict_first(oddsmith):
    lines = oddsmith("tune", "tune-spinner").stdout.splitlines()
    assert lines[:2] == ["The best of all 100 points:", "  size = 15"]
    missed = oddsmith("tune", "tune-spinner", "--set", 'tune.subject_to=["mean < 5"]', status=1)
    assert missed.stdout.startswith("Not met.")


def test_the_quickest_spinner_is_proven(tune):
    # Cheteyan, Hengeveld and Jones, "Chutes and Ladders for the Impatient".
    found = tune("tune-spinner")
    assert (found["values"], found["proven"], found["tried"]) == ({"size": 15}, True, 100)
    assert found["metrics"]["mean"] == pytest.approx(25.81, abs=0.005)
    assert "never finish" in notes(found)


@pytest.mark.parametrize("target", [30, 66.978705, 100])
def test_a_layout_has_its_mean(tune, target):
    found = tune("tune-layout", "--set", f"tune.target={{mean={target}}}",
                 "--set", "tune.tolerance=1e-4")
    assert len(found["values"]["jumps"]) == 10
    assert board_mean(100, found["values"]["jumps"]) == pytest.approx(target, abs=1e-4)


def test_a_layout_keeps_fixed_jumps_and_constraints(tune):
    found = tune("""
        [model]
        kind = "board"
        cells = 100
        jumps = [[98, 3]]
        [tune]
        vary = { jumps = { snakes = 6, ladders = 7 } }
        target = { mean = 40 }
        tolerance = 0.05
        subject_to = ["min >= 9", "p99 <= 170"]""")
    jumps = found["values"]["jumps"]
    assert len(jumps) == 14 and [98, 3] in jumps
    assert sum(end > start for start, end in jumps) == 7
    assert board_mean(100, jumps) == pytest.approx(40, abs=0.05)
    assert found["metrics"]["min"] == shortest_game(100, jumps) >= 9
    assert found["metrics"]["p99"] <= 170


def test_the_best_single_jump_matches_brute_force(tune):
    found = tune('[model]\nkind = "board"\ncells = 20\n'
                 '[tune]\nvary = { jumps = { count = 1 } }\nmaximize = "mean"')
    means = [board_mean(20, [(a, b)]) for a in range(1, 20) for b in range(21) if a != b]
    assert found["proven"] and found["tried"] == len(means)
    assert found["metrics"]["mean"] == pytest.approx(max(means))


def test_the_quickest_layout_puts_a_ladder_under_every_roll(tune):
    found = tune('[model]\nkind = "board"\ncells = 30\ndie = "d3"\n'
                 '[tune]\nvary = { jumps = { count = 3 } }\nminimize = "mean"')
    assert found["values"]["jumps"] == [[1, 30], [2, 30], [3, 30]] and not found["proven"]


def test_a_race_holds_on_a_fresh_seed(tune, oddsmith):
    found = tune("tune-race", "-o", "course.toml")
    low, high = found["intervals"]["mean"]
    assert low < found["metrics"]["mean"] < high
    fresh = result_of(oddsmith, "course.toml", "--set", "seed=77", "--set", "games=8000")
    assert fresh["sim_mean"] == pytest.approx(3600, abs=15) and fresh["sim_too_fast"] < 0.01


def test_both_solutions_are_reported(tune):
    found = tune(drop(RATE + "target = { mean = 5 }", rate="p * (1 - p)"))
    roots = [(1 - math.sqrt(0.2)) / 2, (1 + math.sqrt(0.2)) / 2]
    assert [one["p"] for one in found["solutions"]] == pytest.approx(roots, rel=1e-12)
    assert "several solutions" in notes(found)


def test_two_solutions_between_two_points_of_the_scan(tune):
    found = tune(drop(RATE + "target = { mean = 2.000001 }", rate="0.5 - (p - 0.305)^2 / 2"))
    assert len(found["solutions"]) == 2


def test_a_solution_beside_points_that_never_finish(tune):
    assert tune(drop(RATE + "target = { mean = 1e6 }"))["values"]["p"] == pytest.approx(1e-6)


def test_a_quantile_jumps_over_its_target(tune):
    found = tune(drop(RATE + "target = { p50 = 3.25 }"), status=1)
    assert "jumps over" in notes(found) and found["metrics"]["p50"] == 3
    assert f"from 4 to 3, at p = {1 - 0.5 ** (1 / 3):.10}" in notes(found)
    assert found["values"] == {"p": 0.21}  # The shortest number on that step.


def test_a_quantile_meets_its_target_along_a_stretch(tune):
    found = tune(drop(RATE + "target = { p50 = 3 }"))
    low, high = 1 - 0.5 ** (1 / 3), 1 - 0.5 ** (1 / 2)
    assert low < found["values"]["p"] < high and found["solutions"] == [found["values"]]
    assert f"from {low:.6} to {high:.6}" in notes(found)


def test_a_value_on_a_step_survives_being_typed_again(tune):
    config = drop("vary = { n = { from = 0, to = 14 } }\ntarget = { mean = 3 }",
                  rate="if(n > 10, 0.4, 0.1)")
    assert tune(config, status=1)["values"]["n"] in (11, 14)


def test_a_target_out_of_reach_gives_the_nearest(tune):
    found = tune(drop("vary = { p = { from = 0.1, to = 0.5 } }\ntarget = { mean = 1 }"), status=1)
    assert "out of reach" in notes(found) and found["values"] == {"p": 0.5}
    assert "an end of the range of `p`" in notes(found)


def test_constraints_that_cannot_hold_give_the_nearest(tune):
    found = tune(drop(RATE + 'subject_to = ["p <= 0.5", "mean < 0"]'), status=1)
    assert "keeps every constraint" in notes(found) and not found["goal"][1]["holds"]


def test_no_usable_point_writes_nothing(tune, tmp_path):
    found = tune(drop('vary = { p = [0] }\nminimize = "mean"'), "-o", "tuned.toml", status=1)
    assert found["values"] == {} and not (tmp_path / "tuned.toml").exists()


def test_the_least_rate_under_a_constraint(tune):
    found = tune(drop(RATE + 'minimize = "p"\nsubject_to = ["p90 <= 120"]'))
    assert found["values"]["p"] == pytest.approx(1 - 0.1 ** (1 / 120), rel=1e-8)


def test_an_optimum_on_a_constraint_among_invalid_points(tune):
    # The mean is 1/a + 1/b - 1/(a + b), and a + b over 1 is invalid.
    found = tune(PAIR + "[tune]\n" + BOTH + 'minimize = "mean"\nsubject_to = ["a + b <= 0.5"]')
    assert found["values"] == pytest.approx({"a": 0.25, "b": 0.25}, abs=1e-4)
    assert found["metrics"]["mean"] == pytest.approx(6, abs=1e-7)
    assert "invalid" in notes(found) and not found["proven"]


def test_two_targets_at_once(tune):
    a, b = 0.1, 0.3
    targets = f"target = {{ mean = {1 / a + 1 / b - 1 / (a + b)}, within_2 = {2 * a * b} }}"
    assert sorted(tune(PAIR + "[tune]\n" + BOTH + targets)["values"].values()) == pytest.approx(
        [a, b], rel=1e-6)


def test_a_whole_and_a_real_number_together(tune):
    found = tune(drop("vary = { p = { from = 0, to = 1 }, n = { from = 1, to = 500, step = 1 } }\n"
                      'minimize = "mean"', rate="1 / (2 + (n - 137.3)^2 + (300 * p - n)^2)"))
    assert found["values"] == pytest.approx({"n": 137, "p": 137 / 300}, abs=1e-6)


def test_a_key_that_must_be_whole_needs_no_step(tune):
    found = tune('[model]\nkind = "board"\n[tune]\nvary = { cells = { from = 1, to = 60 } }\n'
                 'maximize = "cells"\nsubject_to = ["mean <= 15"]')
    longest = max(cells for cells in range(1, 61) if board_mean(cells, []) <= 15)
    assert found["values"] == {"cells": longest} and found["proven"]


def test_words_and_dice_are_varied_from_lists(tune, oddsmith):
    found = tune('[model]\nkind = "board"\ncells = 2\n[tune]\nminimize = "mean"\n'
                 'vary = { die = ["d2", "d6", "d4"], overshoot = ["stay", "win"] }', "-o", "b.toml")
    assert found["values"] == {"die": "d6", "overshoot": "win"} and found["proven"]
    assert result_of(oddsmith, "b.toml")["mean"] == pytest.approx(7 / 6)


def test_a_large_discrete_space_is_searched_but_not_proven(tune):
    steps = "{ from = 1, to = 1000, step = 1 }"
    found = tune(drop(f'vary = {{ m = {steps}, n = {steps} }}\nminimize = "mean"',
                      rate="1 / (2 + (m - 613)^2 + (n + m - 700)^2)"))
    assert found["values"] == {"m": 613, "n": 87} and not found["proven"]


def test_the_latest_pity_that_keeps_a_promise(tune):
    found = tune("""
        [model]
        kind = "rules"
        state = { misses = 0, won = 0 }
        end = { done = "won == 1" }
        [[model.rule]]
        outcomes = [{ p = "if(misses + 1 >= pity, 1, 1%)", set = { won = 1 } },
                    { p = "rest", set = { misses = "misses + 1" } }]
        [tune]
        vary = { pity = { from = 50, to = 100, step = 1 } }
        maximize = "pity"
        subject_to = ["mean <= 50"]""")
    assert found["values"]["pity"] == math.floor(math.log(0.5) / math.log(0.99))


def test_a_chance_in_the_table_of_a_chain(tune, write):
    write("funnel.csv", "from,to,p\nnew,active,hook\nnew,gone,rest\n"
                        "active,active,80%\nactive,paying,5%\nactive,gone,15%\n")
    found = tune('[model]\nkind = "chain"\ntransitions = "funnel.csv"\nstart = "new"\n'
                 'end = { paid = ["paying"], left = ["gone"] }\n[tune]\n'
                 'vary = { hook = { from = 0, to = 1 } }\ntarget = { end_paid = "10%" }')
    assert found["values"] == {"hook": 0.4}  # A quarter of the active come to pay.


def test_a_constant_of_a_race(tune):
    found = tune('[model]\nkind = "race"\nkeys = { cycle = ["up"], every = 1, presses = 2 }\n'
                 "[tune]\nvary = { key_step = { from = 0.01, to = 0.9 } }\ntarget = { vy = 20 }")
    assert found["values"]["key_step"] == pytest.approx(math.sqrt(2) - 1)


def test_one_seat_of_a_series(tune):
    # On one cell a roll ends the game with chance q, and the first seat wins with 1 / (2 - q).
    found = tune('[model]\nkind = "board"\ncells = 1\nplayers = 2\n'
                 'die = { faces = [1, 2], weights = ["p", "1 - p"] }\n'
                 "[tune]\n" + RATE + 'target = { "win[1]" = "60%" }')
    assert found["values"]["p"] == pytest.approx(1 / 3)


def test_a_simulated_result_is_that_of_fresh_games(tune, oddsmith):
    config = drop("vary = { p = { from = 0.02, to = 1 } }\ntarget = { mean = 10 }\n" + SIMULATED)
    found = tune(config + 'metrics = ["mean"]', "-o", "tuned.toml")
    assert found["values"]["p"] == pytest.approx(0.1, rel=0.04)
    assert found["metrics"]["mean"] == result_of(oddsmith, "tuned.toml")["sim_mean"]
    low, high = found["intervals"]["mean"]
    assert high - low == pytest.approx(2 * 1.96 * math.sqrt(90 / 20000), rel=0.1)


def test_too_few_games_for_a_constraint_are_named(tune):
    config = drop('vary = { p = [0.5] }\nsubject_to = ["1 - within_40 < LIMIT"]\n' + SIMULATED)
    assert "too few" in notes(tune(config.replace("LIMIT", "1e-6")))
    assert "too few" not in notes(tune(config.replace("LIMIT", "1%")))


def test_a_simulated_constraint_holds_in_truth(tune):
    found = tune(drop(RATE + 'minimize = "p"\nsubject_to = ["within_20 >= 90%"]\n' + SIMULATED))
    assert 0.9 < 1 - (1 - found["values"]["p"]) ** 20 < 0.92


def test_explain_ranks_the_parameters_too(oddsmith, write):
    write("game.toml", "[params]\na = 0.5\nb = 0.4\n" + DROP.replace("RATE", "a * b^2"))
    found = json.loads(oddsmith("explain", "game.toml", "--format", "json").stdout)
    changes = {one["name"]: one["change"] for one in found["sensitivity"]["parameters"]}
    assert list(changes) == ["b", "a"]
    assert list(changes.values()) == pytest.approx([12.5 * (1.01 ** k - 1) for k in (-2, -1)])


def test_sensitivity_is_ranked_and_steps_whole_numbers(tune):
    found = tune("[params]\nk = [0.5, 2]\nn = 3\n" + drop(
        RATE + "target = { mean = 10 }", rate="if(n == 3, p^2 * k[0] / k[1]^3, 0.5)").replace(
        "to = 1 ", "to = 4 "))
    changes = {one["name"]: one["change"] for one in found["sensitivity"]["parameters"]}
    assert list(changes) == ["k[1]", "n", "p", "k[0]"]
    assert changes.pop("n") == pytest.approx((2 - 10) * 0.03) and "whole step" in notes(found)
    assert list(changes.values()) == pytest.approx([10 * (1.01 ** k - 1) for k in (3, -2, -1)])


def test_a_sweep_is_held_at_one_point(tune):
    config = drop(RATE + "target = { mean = 10 }\n[sweep]\nluck = [0.5, 0.25]", rate="p * luck")
    first, second = tune(config), tune(config, "--set", "luck=0.25")
    assert (first["values"]["p"], second["values"]["p"]) == pytest.approx((0.2, 0.4))
    assert "luck = 0.5" in notes(first)


@pytest.mark.parametrize("config", [
    ("tune-layout", "--set", "tune.tolerance=1e-4"),
    (PAIR + SIMULATED + "[tune]\n" + BOTH + 'minimize = "mean + 20 * a"', "--set", "games=500",
     "--set", "max_turns=2000")], ids=["layout", "simulated"])
def test_threads_do_not_change_the_result(tune, config):
    assert tune(*config, "--threads", 1) == tune(*config, "--threads", 3)
    assert tune(*config)["values"] != tune(*config, "--set", "seed=2")["values"]


def test_the_time_limit_keeps_the_best_so_far(tune):
    found = tune(*ENDLESS, "--time-limit", 0.5, status=1)
    assert found["ended"] == "time_limit" and len(found["values"]["jumps"]) == 10


def test_an_interrupt_keeps_the_best_so_far(tmp_path):
    command = [PROGRAM, "tune", *ENDLESS, "--format", "json", "-o", "best.toml"]
    with subprocess.Popen(command, cwd=tmp_path, text=True, stdout=subprocess.PIPE,
                          stderr=subprocess.PIPE) as search:
        assert "best so far" in search.stderr.readline()
        search.send_signal(signal.SIGINT)
        found = json.loads(search.communicate(timeout=60)[0])
    assert search.returncode == 130 and found["ended"] == "signal"
    assert str(found["values"]["jumps"][0]) in (tmp_path / "best.toml").read_text()


def test_the_output_finds_its_tables_and_replaces_nothing(tune, oddsmith, write, tmp_path):
    write("jumps.csv", "from,to\n5,2\n")
    (tmp_path / "out").mkdir()
    config = ('[model]\nkind = "board"\ncells = 20\njumps = "jumps.csv"\n'
              'die = { weights = [1, "p"] }\n[tune]\n' + RATE + "target = { mean = 20 }")
    found = tune(config, "-o", "out/tuned.toml")
    assert result_of(oddsmith, "out/tuned.toml")["mean"] == pytest.approx(20, rel=1e-12)
    assert repr(found["values"]["p"]) in (tmp_path / "out/tuned.toml").read_text()
    assert "--force" in oddsmith("tune", "game.toml", "-o", "out/tuned.toml", status=2).stderr
    oddsmith("tune", "game.toml", "-o", "out/tuned.toml", "--force")
    assert "config" in oddsmith("tune", "game.toml", "-o", "result.h5", "--force", status=2).stderr
    for source in ("./game.toml", "jumps.csv"):
        assert "input" in oddsmith("tune", "game.toml", "-o", source, "--force", status=2).stderr


@pytest.mark.parametrize("section, line, words", [
    (RATE + "target = { maen = 4 }", 7, "`mean`"),
    (RATE + 'minimize = "mean"\nsubject_to = ["p900x < 3"]', 8, "no metric"),
    (RATE + 'minimize = "mean"\nsubject_to = ["p90"]', 8, "a condition"),
    (RATE + 'minimize = "pmf"', 7, "pmf[1]"),
    (RATE + 'minimize = "mean"\nmaximize = "sd"', 8, "two aims"),
    (RATE + 'minimise = "mean"', 7, "`minimize`"),
    (RATE + 'minimize = "mean"\n[sweep]\np = [0.1]', 6, "both varied here and swept"),
    ('vary = { p = [0.1], q = [1, 2] }\nminimize = "mean"', 6, "nothing in the model reads `q`"),
    ('vary = { p = { from = 1, to = 0 } }\nminimize = "mean"', 6, "empty"),
    ('vary = { p = { from = 1, to = 0, step = 1 } }\nminimize = "mean"', 6, "no value"),
    ('vary = { p = { from = 2, to = 3 } }\nminimize = "mean"', 6, "invalid"),
    ('vary = { p = [] }\nminimize = "mean"', 6, "empty"),
    ('vary = { p = [0.1], jumps = { count = 2 } }\nminimize = "mean"', 6, "only a board"),
])
def test_bad_input_is_named_with_its_place(oddsmith, write, section, line, words):
    write("game.toml", drop(section))
    message = oddsmith("tune", "game.toml", status=2).stderr
    assert message.startswith(f"game.toml:{line}:") and words in message
