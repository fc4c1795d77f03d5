"""`show`: choosing and sorting rows, the three formats, and files that are no results."""
import csv
import io
import json
import unicodedata

import h5py
import numpy as np
import pytest
from runs import board

# Three steps, each made with chance heads / (1 + heads): the mean is 3 + 3 / heads.
COINS = """
[model]
kind = "board"
cells = 3
die = { faces = [0, 1], weights = [1, "heads"] }
[sweep]
overshoot = ["stay", "win"]
heads = [1, -1, 3, 0, 0.5]
[analysis]
metrics = ["mean", "p97.5", "win"]
"""
ODD_NAMES = ["=1+1", "<script>", "蛇梯棋", 'a "b", c', "-2", "\x1b[31m"]


def rows_of(oddsmith, *options):
    def refuse(word):
        raise ValueError(f"{word} is not JSON")

    return json.loads(oddsmith("show", "job.h5", "--format", "json", *options).stdout,
                      parse_constant=refuse)


@pytest.fixture
def coins(oddsmith, write):
    """The values of `heads` in the rows that some options choose, under `overshoot = "win"`."""
    oddsmith("run", write("job.toml", COINS))
    return lambda *options: [row["heads"] for row in
                             rows_of(oddsmith, "--where", "overshoot == win", *options)]


@pytest.fixture
def odd_names(oddsmith, write):
    names = ", ".join(f"{json.dumps(name)} = []" for name in ODD_NAMES)
    oddsmith("run", write("job.toml", '[model]\nkind = "board"\ncells = 9\n[sweep]\n'
                          f"jumps = {{ named = {{ {names} }} }}"))


def test_where_knows_numbers_words_flags_and_series(coins):
    assert coins("--where", "mean < 7") == [1, 3]
    assert coins("--where", "not mean < 7") == [0, 0.5]
    assert coins("--where", "mean == inf or status == 'invalid'") == [-1, 0]
    assert coins("--where", 'status == 0 and "stay" != overshoot and p97.5 > 0') == [1, 3, 0.5]
    assert coins("--where", "win[1] < 50%") == [0]
    assert coins("--where", "heads > 9") == []


def test_sort_rises_or_falls_with_missing_values_last(coins):
    assert coins("--sort", "mean") == [3, 1, 0.5, 0, -1]
    assert coins("--sort", "mean", "--reverse") == [0, 0.5, 1, 3, -1]
    assert coins("--sort", "abs(mean - 8)", "--top", 2) == [0.5, 1]
    assert coins("--top", 2) == [1, -1]


@pytest.mark.parametrize("options, words", [
    (["--where", "maen < 3"], "`mean`"), (["--where", "overshoot == 'sty'"], "`stay`"),
    (["--sort", "win"], "`win[1]`"), (["--where", "mean <"], "--where"),
    (["--columns", "maen"], "`mean`"), (["--where", "mean == 'x"], "never closed")])
def test_a_wrong_option_is_refused_with_a_remedy(oddsmith, coins, options, words):
    done = oddsmith("show", "job.h5", *options, status=2)
    assert words in done.stderr and done.stdout == ""


def test_json_stays_valid_with_infinite_and_missing_values(oddsmith, coins):
    rows = rows_of(oddsmith)
    assert (rows[0]["mean"], rows[0]["win"]) == (pytest.approx(6), {"1": pytest.approx(1)})
    assert (rows[1]["mean"], rows[1]["status"]) == (None, "invalid")
    assert (rows[3]["mean"], rows[3]["status"]) == ("inf", "may_never_finish")


def test_a_metric_that_is_only_simulated_goes_by_its_bare_name(oddsmith, write):
    oddsmith("run", write("job.toml", COINS + 'method = "simulate"\ngames = 2000'))
    rows = rows_of(oddsmith, "--where", "mean < 5", "--sort", "mean", "--columns", "mean")
    assert [list(row) for row in rows] == [["overshoot", "heads", "sim_mean"]] * 2
    assert [row["heads"] for row in rows] == [3, 3]


def test_many_pages_of_csv_hold_every_digit_in_the_order_of_numpy(oddsmith, write, tmp_path):
    oddsmith("run", write("job.toml", board(70_001, 'metrics = ["mean"]').replace(
        "players = [1]", 'overshoot = ["stay", "win", "bounce"]')))
    with h5py.File(tmp_path / "job.h5") as file:
        means = file["mean"][:].ravel()
    text = oddsmith("show", "job.h5", "--format", "csv", "--sort", "mean").stdout
    rows = list(csv.DictReader(io.StringIO(text)))
    order = np.argsort(means, kind="stable")
    assert [float(row["mean"]) for row in rows] == means[order].tolist()
    assert [int(row["six"]) for row in rows] == (order % 70_001 + 1).tolist()
    assert [row["overshoot"] for row in rows] == [("stay", "win", "bounce")[i // 70_001]
                                                  for i in order]


def test_text_is_inert_in_csv_and_json(oddsmith, odd_names):
    text = oddsmith("show", "job.h5", "--format", "csv").stdout
    assert text.startswith("\ufeffjumps,")
    assert [row[0] for row in csv.reader(io.StringIO(text))][1:6] == [
        "'=1+1", "<script>", "蛇梯棋", 'a "b", c', "'-2"]
    assert "<" not in oddsmith("show", "job.h5", "--format", "json").stdout
    assert [row["jumps"] for row in rows_of(oddsmith)] == ODD_NAMES


def test_a_table_lines_up_and_holds_no_control_character(oddsmith, odd_names):
    table = oddsmith("show", "job.h5").stdout
    assert "\x1b" not in table and "蛇梯棋" in table
    widths = {sum(2 if unicodedata.east_asian_width(c) == "W" else 1 for c in line)
              for line in table.splitlines()}
    assert len(widths) == 1


def newer(path):
    with h5py.File(path, "r+") as file:
        file.attrs["format_version"] = 2


@pytest.mark.parametrize("spoil, words", [
    (newer, "format_version 2"),
    (lambda path: path.write_bytes(path.read_bytes()[:3000]), "cut short"),
    (lambda path: h5py.File(path, "w").close(), "not a result"),
    (lambda path: path.write_text("mean,sd"), "not a result"),
    (lambda path: path.unlink(), "No such file")])
def test_a_file_that_is_no_sound_result_is_refused(oddsmith, coins, tmp_path, spoil, words):
    spoil(tmp_path / "job.h5")
    for command in ("show", "status", "merge"):
        said = oddsmith(command, "job.h5", status=2).stderr
        assert said.startswith("job.h5: ") and words in said and said.count("\n") == 1
    oddsmith("run", "job.h5", "-o", "new.h5", status=2)


def test_a_lone_point_shows_a_long_series_that_is_its_first_metric(oddsmith, write):
    write("coin.toml", '[model]\nkind = "board"\ncells = 1\ndie = { faces = [0, 1] }\n'
                       '[analysis]\nmetrics = ["pmf"]\nhorizon = 40\n')
    lines = [line.split() for line in oddsmith("run", "coin.toml").stdout.splitlines()]
    assert {line[0]: float(line[1]) for line in lines if line[0] in ("pmf[2]", "pmf[40]")} == (
        pytest.approx({"pmf[2]": 2**-2, "pmf[40]": 2**-40}, rel=1e-5, abs=0))
