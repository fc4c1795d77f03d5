"""The Python package, from a module and from a real Jupyter kernel."""
import math
import os
import random
import re
import sys
from collections import Counter
from random import randint as between

import numpy as np
import pytest
from conftest import PACKAGE
from jupyter_client import KernelManager

import oddsmith as package
from oddsmith import choose, roll

SIDES = 6
TOP = SIDES - 1
PRIZES = []
for _face in range(SIDES):
    PRIZES.append(10 * _face)
ARRAY = np.arange(3)
COIN = {"model": {"kind": "chain", "start": "a", "end": {"done": ["b"]},
                  "transitions": [{"from": "a", "to": "b", "p": "p"},
                                  {"from": "a", "to": "a", "p": "rest"}]},
        "params": {"p": 0.5}}


def throw():
    return between(0, SIDES - 1)


def until_the_top(wanted=1):
    turns = prize = hits = 0
    while hits < wanted:
        turns += 1
        face = throw()
        prize += PRIZES[face]
        hits += face == TOP
    return {"turns": turns, "prize": prize}


def test_a_function_takes_its_helpers_and_constants_along():
    data = package.run(until_the_top, sweep={"wanted": range(1, 4)}, metrics=["mean", "mean_prize"])
    assert list(data["wanted"]) == [1, 2, 3]
    np.testing.assert_allclose(data["mean"], [6, 12, 18])
    np.testing.assert_allclose(data["mean_prize"], [150, 300, 450])  # Wald's identity


def test_constants_follow_the_one_that_is_swept():
    data = package.run(until_the_top, sweep={"SIDES": np.array([4, 10])}, metrics=["mean_prize"])
    np.testing.assert_allclose(data["mean_prize"], [4 * 15, 10 * 45])


def doubled(number):
    return 2 * number


BONUS = doubled(TOP)


def pays_the_bonus():
    return BONUS + SIDES


def test_a_constant_follows_through_others_and_through_helpers():
    assert package.run(pays_the_bonus, params={"SIDES": 10})["mean"].item() == 2 * 9 + 10


def test_a_constant_that_no_longer_follows_is_refused(monkeypatch):
    monkeypatch.setitem(globals(), "TOP", 0)
    assert package.run(until_the_top)["mean"].item() == pytest.approx(6)
    with pytest.raises(package.InputError, match="`TOP` was made from `SIDES`"):
        package.run(until_the_top, params={"SIDES": 4})


def test_a_closure_and_best_play():
    least = 2

    def one_reroll():
        face = roll("d6")
        if choose([False, True]):
            face = roll("d6")
        return {"score": max(face, least)}

    data = package.run(one_reroll, choose={"maximize": "score"}, metrics=["mean_score"])
    assert data["mean_score"].item() == pytest.approx((4 + 5 + 6) / 6 + 22 / 6 / 2)


def test_an_error_points_into_the_users_file():
    def game():
        import os
        return os.getpid()

    line = game.__code__.co_firstlineno + 2
    with pytest.raises(package.InputError, match=rf"^{re.escape(__file__)}:{line}:\d+: "):
        package.run(game)


def reads_an_array():
    return ARRAY[between(0, 2)]


@pytest.mark.parametrize("game, settings, message", [
    (reads_an_array, {}, r"ARRAY.tolist\(\)"), (lambda: 1, {}, "plain `def`"), (3, {}, "no game"),
    ("no-such-game", {}, "no such file"), (COIN, {"metric": ["mean"]}, "metrics"),
    (COIN, {"sweep": {"p": {0.1, 0.2}}}, "sweep.p: a config cannot hold")])
def test_bad_input_raises_with_the_reason(game, settings, message):
    with pytest.raises(package.InputError, match=message):
        package.run(game, **settings)


def test_a_dict_finds_its_tables_from_the_current_folder(write, tmp_path, monkeypatch):
    write('it\'s "loot".csv', "name,rate\nsword,25%\n")
    monkeypatch.chdir(tmp_path)
    config = {"model": {"kind": "loot", "drops": "independent", "items": 'it\'s "loot".csv'}}
    assert package.run(config)["mean"].item() == pytest.approx(4)


def test_params_reach_model_keys():
    board = {"model": {"kind": "board", "cells": 30, "overshoot": "win"}}
    data = package.run(board, params={"cells": 3, "die": "d2"})
    assert data["mean"].item() == pytest.approx(2.25)


def test_an_output_is_kept_and_guarded(tmp_path):
    path = tmp_path / "coin.h5"
    assert package.run(COIN, output=path)["mean"].item() == 2
    with pytest.raises(package.InputError, match="another config"):
        package.run(COIN, params={"p": 0.25}, output=path)
    assert package.run(COIN, params={"p": 0.25}, output=path, force=True)["mean"].item() == 4
    assert package.run(path)["mean"].item() == 4


def test_a_failed_requirement_raises_and_keeps_the_result():
    with pytest.raises(package.Failure, match=r"p = 0.25") as raised:
        package.run(COIN, sweep={"p": [0.5, 0.25]}, require=["mean < 3"])
    assert list(raised.value.data["mean"]) == [2, 4]


def test_explain_and_tune_give_dicts():
    assert package.explain(COIN, rational=True)["rational"]["fractions"]["mean"] == "2"
    found = package.tune(COIN, vary={"p": {"from": 0.01, "to": 1}}, target={"mean": 8})
    assert found["met"] and found["values"]["p"] == pytest.approx(1 / 8)
    assert not package.tune(COIN, vary={"p": [0.5, 1]}, target={"mean": 8})["met"]


def test_a_report_of_what_run_returned():
    old, new = (package.run(COIN, params={"p": p}) for p in (0.5, 0.25))
    page = package.report(new, against=old)
    assert "What changed" in page.html and page.path.read_text("utf-8") == page.html
    assert "<style" not in page._repr_html_() and "&lt;style" in page._repr_html_()


@pytest.mark.parametrize("notation", ["4d6kh3", "d8+d6-1", "4dF", "d%", "0d6", "3d4!", "3d4!!kl2",
                                      "2d6r1", "2d6ro<=2", "5d4!>=3", "5d6dh1dl2", "2d20kh"])
def test_plain_python_rolls_as_the_program_does(notation):
    rule = {"roll": {"d": notation}, "cost": {"total": "d"}, "set": {"done": 1}}
    exact = package.run({"model": {"kind": "rules", "state": {"done": 0}, "end": {"x": "done"},
                                   "rule": [rule]}}, metrics=["mean_total", "sd_total"])
    random.seed(notation)
    totals = [roll(notation) for _ in range(10000)]
    sd = exact["sd_total"].item()
    assert abs(np.mean(totals) - exact["mean_total"].item()) <= 4.5 * sd / math.sqrt(len(totals))
    assert np.std(totals) == pytest.approx(sd, rel=0.06)


@pytest.mark.parametrize("notation", ["", "d0", "d1!", "d6r<=6", "3d6>4", "2d6*2", "d6+"])
def test_plain_python_refuses_what_is_no_roll(notation):
    with pytest.raises(package.InputError):
        roll(notation)


def test_dice_come_highest_first_and_a_choice_is_any():
    random.seed(1)
    faces = package.dice(50, 6)
    assert faces == sorted(faces, reverse=True) and set(faces) == set(range(1, 7))
    assert set(Counter(choose("ab") for _ in range(50))) == {"a", "b"}


@pytest.fixture
def cell(tmp_path):
    """Runs code in a Jupyter kernel, and returns all that the notebook would show."""
    manager = KernelManager(transport="ipc", ip=str(tmp_path / "kernel"))
    manager.kernel_spec.argv[0] = sys.executable
    manager.start_kernel(cwd=tmp_path, env=os.environ | PACKAGE | {"IPYTHONDIR": str(tmp_path)})
    client = manager.client()
    client.start_channels()
    client.wait_for_ready(120)

    def execute(code, interrupt_at=None):
        shown, interrupts = [], []

        def show(message):
            content = message["content"]
            shown.extend([content.get("text", ""), *content.get("data", {}).values(),
                          content.get("ename", ""), content.get("evalue", "")])
            if interrupt_at and not interrupts and re.search(interrupt_at, "".join(shown)):
                interrupts.append(manager.interrupt_kernel())

        client.execute_interactive(code, output_hook=show, timeout=300, stop_on_error=False)
        return "".join(shown)

    yield execute
    client.stop_channels()
    manager.shutdown_kernel(now=True)


def test_a_notebook(cell):
    cell("import random, oddsmith\nRATE = 0.1")
    cell("%time pass\nLUCKY = 2 * RATE\ndef hit():\n    return random.random() < LUCKY")
    cell("def game():\n    turns = 1\n    while not hit():\n        turns += 1\n    return turns")
    assert "[5.0, 2.0]" in cell("data = oddsmith.run(game, sweep={'RATE': [0.1, 0.25]})\n"
                                "data['mean'].round(9).values.tolist()")
    assert "<iframe srcdoc=" in cell("oddsmith.report(data)")
    assert re.search(r"InputError.*the cell of bad:2:\d+", cell(
        "def bad():\n    return open('file')\noddsmith.run(bad)"), re.DOTALL)


def test_the_stop_button_keeps_finished_work(cell, tmp_path):
    cell("import oddsmith")
    shown = cell("oddsmith.run('chutes-and-ladders', method='simulate', games=10**12, threads=1, "
                 "output='long.h5')", interrupt_at=r"\r.*% done")
    assert "KeyboardInterrupt" in shown and "Finished work is saved" in shown
    assert "\x1b[K" not in shown and (tmp_path / "long.h5.parts").is_dir()


def test_a_misspelt_parameter_of_a_function_is_refused():
    def flip(chance=0.5):
        return random.random() < chance

    with pytest.raises(package.InputError, match="did you mean `chance`"):
        package.run(flip, params={"chanse": 0.1})
