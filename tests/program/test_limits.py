"""Input past a limit, or broken, is refused briefly and within 2 GB, and harms nothing."""
import json
import re

import pytest
from conftest import cap_memory

BOARD = '[model]\nkind = "board"\ncells = 100\n'
SWEPT = BOARD + 'die = { weights = [1, "a + b + c"] }\n[sweep]\n'
DOUBLINGS = "".join(f'a{i} = "a{i - 1} + a{i - 1}"\n' for i in range(1, 45))

REFUSED = {
    "empty": ("", "empty"),
    "no model": ("[params]\na = 1", "no `[model]`"),
    "not toml": ("[model\n", "not valid TOML"),
    "bare percentage": (BOARD + "start = 5%", "in quotes"),
    "nan": (BOARD + "start = nan", "finite"),
    "date": (BOARD + "start = 2020-02-02", "date"),
    "huge file": (BOARD + "#" * (9 << 20), "limit of 8 MiB"),
    "many values": (BOARD + "jumps = [" + "1," * 3_000_000 + "]", "limit of 2,000,000 values"),
    "dotted key": ("a." * 100_000 + "a = 1", "limit of 32 levels"),
    "many tables": ("".join(f"[t{i}.a]\n" for i in range(200_000)), "30,000 dotted keys"),
    "nested lists": ("a = " + "[" * 100_000, "limit of 32 levels"),
    "long key": (BOARD + "k" * 1_000_000 + " = 1", "limit of 200 bytes"),
    "long word": (BOARD + f'overshoot = "{"x" * 1_000_000}"', "cannot be"),
    "brackets": (BOARD + f'start = "{"(" * 100_000}1"', "limit of 200 levels"),
    "signs": (BOARD + f'start = "{"-" * 100_000}1"', "limit of 200 levels"),
    "long sum": (BOARD + f'start = "{"0+" * 1_000_000}0"', "limit of 2,000 levels"),
    "circle": (BOARD + 'start = "a"\n[params]\na = "b"\nb = "a"', "circular"),
    "unread circle": (BOARD + '[params]\na = "a + 1"', "circular"),
    "doubling": (BOARD + f'start = "a44"\n[params]\n{DOUBLINGS}[sweep]\na0 = [0]',
                 "1,000,000 steps"),
    "long chain of names": (BOARD + "[params]\n" + "".join(
        f'a{i} = "a{i + 1}"\n' for i in range(50_000)), "limit of 50 levels"),
    "cells": (BOARD.replace("100", "1e12"), "to 10000000"),
    "sides": (BOARD + 'die = "d999999999"', "to 1000000"),
    "dice": (BOARD + 'die = "1000000d6"', "to 100"),
    "sums of dice": (BOARD + 'die = "100d100000"', "limit of 4,000,000 totals"),
    "players": (BOARD + "players = 1000000", "to 100"),
    "zero step": (SWEPT + "a = { from = 0, to = 1, step = 0 }", "`step` of 0"),
    "tiny step": (SWEPT + "a = { from = 0, to = 1, step = 1e-300 }", "limit of an axis"),
    "overflowing grid": (SWEPT + "".join(f"{name} = {{ from = 1, to = 1e8 }}\n" for name in "abc"),
                         "analysis.max_points"),
    "horizon": (BOARD + '[analysis]\nmetrics = ["pmf"]\nhorizon = 1e12', "to 10000000"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_refusal(oddsmith, write, tmp_path, sanitized, name):
    text, cause = REFUSED[name]
    done = oddsmith("run", write("bad.toml", text).name, status=2,
                    preexec_fn=None if sanitized else cap_memory)
    assert re.match(r"bad\.toml(:\d+:\d+)?: ", done.stderr) and cause in done.stderr
    assert len(done.stderr) < 600 and done.stdout == ""
    assert [path.name for path in tmp_path.iterdir()] == ["bad.toml"]


def test_a_folder_or_a_missing_file_is_no_config(oddsmith, tmp_path):
    (tmp_path / "folder.toml").mkdir()
    assert "is a folder" in oddsmith("run", "folder.toml", status=2).stderr
    assert "did you mean `gacha`?" in oddsmith("run", "gatcha", status=2).stderr
    assert "limit of 8 MiB" in oddsmith("check", "/dev/zero", status=2).stderr


def test_a_config_may_come_from_windows(oddsmith, tmp_path):
    (tmp_path / "windows.toml").write_bytes(BOARD.replace("\n", "\r\n").encode("utf-8-sig"))
    assert "to cell 100" in oddsmith("check", "windows.toml").stdout
    (tmp_path / "wide.toml").write_bytes(BOARD.encode("utf-16"))
    assert "save it as UTF-8" in oddsmith("check", "wide.toml", status=2).stderr


WALK = """\
import random

def game():
    gold = turns = 10
    while GOES_ON:
        gold += random.choice([-1, 1, 2])
        turns += 1
    return turns
"""


def test_a_game_with_no_bound_is_given_up_early(oddsmith, write):
    script = write("walk.py", WALK.replace("GOES_ON", "gold > 0"))
    said = oddsmith("run", script, "--set=method=exact", status=1).stderr
    assert int(re.search(r"`gold` keeps growing \(from 0 to (\d+)", said)[1]) < 1_000_000


@pytest.mark.parametrize("goes_on, turns", [
    ("gold != 300000", 300_000), ("gold // 600 < 500", 300_000), ("gold // 600 != 500", 300_000),
    ("gold % 601 + gold % 499 > 0", 601 * 499), ("not 299999 < gold < 300001", 300_000),
    ("gold * gold != 9 * 10**10", 300_000)])
def test_a_far_bound_is_still_reached(oddsmith, write, goes_on, turns):
    source = WALK.replace("GOES_ON", goes_on).replace("[-1, 1, 2]", "[1, 1]")
    done = oddsmith("run", write("walk.py", source), "--set=method=exact", "--set=metrics=mean",
                    "--format=json")
    assert json.loads(done.stdout)[0]["mean"] == pytest.approx(turns)
