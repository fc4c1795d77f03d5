"""`run`: the result file, what is printed, and what is refused."""
import os
import pty
import re
import shutil
import subprocess

import h5py
import numpy as np
import pytest
import xarray as xr
from conftest import PROGRAM
from runs import board, contents

# A walk of `cells` steps, each made with chance 1/2: the mean is 2 * cells, and so is the variance.
COIN = """
[model]
kind = "board"
cells = 3
die = { faces = [0, 1], weights = [1, "heads"] }
[params]
heads = 1
"""
SWEEP = COIN + """
[sweep]
overshoot = ["stay", "win"]
chain_jumps = [false, true]
players = [1, 3]
heads = [1, 0.25]
[analysis]
method = "both"
games = 2000
seed = 5
metrics = ["mean", "p50", "win", "pmf"]
"""


@pytest.mark.parametrize("compress", ["false", "true"])
@pytest.mark.parametrize("engine", ["h5netcdf", "netcdf4"])
def test_the_result_opens_in_xarray(oddsmith, write, tmp_path, engine, compress):
    text = f"{SWEEP}compress = {compress}\n"
    oddsmith("run", write("coin.toml", text))
    with xr.open_dataset(tmp_path / "coin.h5", engine=engine) as data:
        assert data["mean"].dims == ("overshoot", "chain_jumps", "players", "heads")
        assert data["overshoot"].values.tolist() == ["stay", "win"]
        assert [data[axis].dtype.kind for axis in data["mean"].dims[1:]] == ["b", "i", "f"]
        alone = data.sel(overshoot="win", chain_jumps=True, players=1)
        assert alone["mean"].values == pytest.approx([6, 15])
        assert alone["pmf"].sel(heads=1, turn=3) == pytest.approx(1 / 8)
        assert alone["win"].sel(heads=1).values == pytest.approx([1, 0, 0])
        assert data["seat"].values.tolist() == [1, 2, 3]
        assert data["status"].flag_meanings == "ok may_never_finish invalid too_large not_converged"
        assert data["status"].flag_values.tolist() == [0, 1, 2, 3, 4]
        assert (data["solver"] > 0).all() and (data["error"] < 1e-9).all()
        assert (data.format_version, data.seed, data.config) == (1, 5, text)


@pytest.mark.skipif(not shutil.which("ncdump"), reason="ncdump is not installed")
def test_ncdump_reads_the_result(oddsmith, write, tmp_path):
    oddsmith("run", write("coin.toml", SWEEP))
    dump = subprocess.check_output(["ncdump", tmp_path / "coin.h5"], encoding="utf-8")
    assert "double win(overshoot, chain_jumps, players, heads, seat)" in dump
    assert "phony" not in dump


def test_one_point_gives_scalars_and_leaves_only_the_result(oddsmith, write, tmp_path):
    done = oddsmith("run", write("coin.toml", COIN))
    assert re.search(r"^mean +6 ", done.stdout, re.MULTILINE)
    assert "Wrote coin.h5" in done.stderr
    assert sorted(os.listdir(tmp_path)) == ["coin.h5", "coin.toml"]
    with h5py.File(tmp_path / "coin.h5") as file:
        assert file["sd"].shape == () and file["sd"][()] == pytest.approx(6 ** 0.5)


def test_the_file_is_the_same_for_any_threads_and_instruction_set(oddsmith, write, tmp_path):
    write("job.toml", board(40, 'method = "both"\ngames = 20000\nmetrics = ["sd", "p90", "win"]',
                            players="[1, 2]"))
    oddsmith("run", "job.toml", "--threads", 1)
    for options in (["--threads", 2], ["--threads", 7], ["--simd", "scalar"]):
        oddsmith("run", "job.toml", "-o", "other.h5", "--force", *options)
        assert (tmp_path / "other.h5").read_bytes() == (tmp_path / "job.h5").read_bytes()


def test_an_event_never_seen_is_shown_as_under_its_bound(oddsmith, write):
    write("job.toml", COIN + '[analysis]\nmethod = "simulate"\ngames = 1000\n'
          'metrics = ["mean", "within_60"]')
    shown = oddsmith("run", "job.toml", "--set", "cells=60").stdout
    assert "under 0.003" in shown  # The rule of three.
    assert re.search(r"sim_mean +1[12]\d\.\d\d ± 0\.3\d", shown)


def test_the_closing_table_is_short_and_gives_the_wins_by_seat(oddsmith, write):
    # Whoever first throws heads wins: 2/3 for the first of two seats.
    write("job.toml", COIN.replace("cells = 3", "cells = 1") + """
        [sweep]
        heads = { from = 1, to = 20 }
        players = [2, 4]
        [analysis]
        method = "both"
        games = 1000
        metrics = ["mean", "sd", "p50", "p90", "p99", "win"]""")
    done = oddsmith("run", "job.toml")
    lines = done.stdout.splitlines()
    assert len(lines) == 13 and max(map(len, lines)) <= 100
    assert " ± " in lines[1] and "66.7% 33.3%" in lines[1]
    assert re.search(r"28 more points and \d more metrics: oddsmith show job.h5", done.stderr)


def test_a_table_of_points_is_shown_beside_its_answers(oddsmith, write):
    write("rows.csv", "heads\n0.25\n-1\n")
    write("job.toml", COIN + '[sweep]\npoints = "rows.csv"\n[analysis]\nmetrics = ["mean"]')
    lines = [line.split()[1:3] for line in oddsmith("run", "job.toml").stdout.splitlines()]
    assert lines == [["heads", "mean"], ["0.25", "15"], ["-1", "nan"]]


def test_points_without_an_answer_are_counted_and_explained(oddsmith, write, tmp_path):
    done = oddsmith("run", write("job.toml", COIN + "[sweep]\nheads = [1, 0, -1, -2]"), "--quiet")
    assert "No answer for 2 of 4 points" in done.stderr
    assert "1 point may never finish, at heads = 0" in done.stderr
    assert re.search(r"2 points are invalid, the first at heads = -1: .*job.toml:\d+:\d+: ",
                     done.stderr)
    with h5py.File(tmp_path / "job.h5") as file:
        assert file["status"][:].tolist() == [0, 1, 2, 2]
        np.testing.assert_allclose(file["mean"], [6, np.inf, np.nan, np.nan])


def test_every_point_invalid_is_bad_input_and_leaves_nothing(oddsmith, write, tmp_path):
    write("job.toml", COIN + "[sweep]\nheads = [-1, -2]")
    assert re.match(r"job.toml:\d+:\d+: ", oddsmith("run", "job.toml", status=2).stderr)
    assert os.listdir(tmp_path) == ["job.toml"]


def test_no_point_answered_fails_but_keeps_the_statuses(oddsmith, write, tmp_path):
    write("job.toml", COIN + "[analysis]\nmax_states = 10")
    assert "too_large" in oddsmith("run", "job.toml", "--set", "cells=500", status=1).stderr
    with h5py.File(tmp_path / "job.h5") as file:
        assert file["status"][()] == 3


def test_a_finished_config_is_shown_again_whatever_its_comments(oddsmith, write, tmp_path):
    first = oddsmith("run", write("job.toml", SWEEP))
    inode = (tmp_path / "job.h5").stat().st_ino
    edited = SWEEP.replace("games = 2000\nseed = 5", "seed=5  # A remark.\ngames=2_000")
    again = oddsmith("run", write("job.toml", edited))
    assert again.stdout == first.stdout and "already" in again.stderr
    assert (tmp_path / "job.h5").stat().st_ino == inode


def test_only_force_replaces_a_result_and_only_by_a_whole_one(oddsmith, write, tmp_path):
    oddsmith("run", write("job.toml", COIN))
    before = (tmp_path / "job.h5").read_bytes()
    refusal = oddsmith("run", "job.toml", "--set", "cells=4", status=2).stderr
    assert "`model.cells` is `3` there and `4` here" in refusal and "--force" in refusal
    oddsmith("run", "job.toml", "--set", "heads=-1", "--force", status=2)
    assert (tmp_path / "job.h5").read_bytes() == before
    assert re.search(r"mean +8 ", oddsmith("run", "job.toml", "--set", "cells=4", "--force").stdout)


def test_a_file_that_is_no_result_is_not_replaced(oddsmith, write):
    notes = write("job.h5", "my notes")
    assert "--force" in oddsmith("run", write("job.toml", COIN), status=2).stderr
    assert notes.read_text() == "my notes"


@pytest.mark.parametrize("output, words", [(".", "ordinary file"), ("pipe", "ordinary file"),
                                           ("absent/out.h5", "no folder"), ("job.toml", "HDF5"),
                                           ("out.csv", "`oddsmith show`")])
def test_an_output_that_cannot_be_a_file_is_refused(oddsmith, write, tmp_path, output, words):
    os.mkfifo(tmp_path / "pipe")
    write("job.toml", COIN)
    assert words in oddsmith("run", "job.toml", "-o", output, "--force", status=2).stderr


def test_a_result_larger_than_the_disk_is_refused_before_any_work(oddsmith, write, tmp_path):
    write("job.toml", board(90_000_000, 'metrics = ["pmf"]\nhorizon = 1000000'))
    assert "no space left" in oddsmith("run", "job.toml", status=2).stderr
    assert os.listdir(tmp_path) == ["job.toml"]


def test_a_result_runs_again_from_the_config_and_tables_inside_it(oddsmith, write, tmp_path):
    sources = [write("jumps.csv", "from,to\n2,9\n"),
               write("job.toml", '[model]\nkind = "board"\ncells = 12\njumps = "jumps.csv"')]
    oddsmith("run", "job.toml", "--set", "method=both", "--set", "games=500")
    for source in sources:
        source.unlink()
    oddsmith("run", "job.h5", "-o", "new.h5")
    assert contents(tmp_path / "new.h5") == contents(tmp_path / "job.h5")
    for engine in ("h5netcdf", "netcdf4"):
        with xr.open_dataset(tmp_path / "new.h5", engine=engine, group="tables") as tables:
            assert tables["table_0"].values.tobytes() == b"from,to\n2,9\n"


def test_a_terminal_gets_a_bar_even_inside_one_long_point(write, tmp_path):
    write("job.toml", board(1, 'method = "simulate"\ngames = 1000000000000'))
    screen, terminal = pty.openpty()
    with subprocess.Popen([PROGRAM, "run", "job.toml"], cwd=tmp_path, stderr=terminal) as process:
        os.close(terminal)
        try:
            seen = b""
            while b"left" not in seen:
                seen += os.read(screen, 4096)
        finally:
            process.kill()
            os.close(screen)
    assert re.search(rb"\[[#-]+\] 0% done, [\d.]+ .?.?games/s, .* left", seen)
