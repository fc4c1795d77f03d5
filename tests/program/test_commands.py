"""The command line, `init` and `check`."""
import re

import pytest

from conftest import ROOT

EXAMPLES = sorted(path.stem for path in (ROOT / "configs").glob("*.toml"))
COMMANDS = "init check run show explain solvers tune report submit status merge".split()


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_its_help(oddsmith, command):
    assert re.search(rf"^  {command} +\w", oddsmith("--help").stdout, re.MULTILINE)
    text = oddsmith(command, "--help").stdout
    assert text.startswith(f"Usage: oddsmith {command}") and "--threads" in text


def test_version(oddsmith):
    assert re.fullmatch(r"oddsmith \d+\.\d+\.\d+\n", oddsmith("--version").stdout)


@pytest.mark.parametrize("words, cause", [
    ("", "Usage"), ("rnu stairs", "did you mean `run`?"), ("run", "CONFIG is missing"),
    ("run stairs --thread 2", "did you mean `--threads`?"), ("run stairs --threads 0", "1 or more"),
    ("run stairs --simd neon", "no instruction set"), ("run stairs --set cells", "NAME=VALUE"),
    ("run stairs gacha", "one word too many"), ("init stair", "did you mean `stairs`?")])
def test_a_wrong_command_line_is_bad_input(oddsmith, words, cause):
    assert cause in oddsmith(*words.split(), status=2).stderr


def test_init_lists_and_writes_examples_but_keeps_edits(oddsmith, tmp_path):
    assert [line.split()[0] for line in oddsmith("init").stdout.splitlines()[1:]] == EXAMPLES
    oddsmith("init", "stairs")
    written = tmp_path / "stairs.toml"
    assert written.read_text() == (ROOT / "configs" / "stairs.toml").read_text()
    written.write_text("mine")
    assert "--force" in oddsmith("init", "stairs", status=2).stderr
    assert written.read_text() == "mine"


def test_check_shows_the_model_as_understood_and_writes_nothing(oddsmith, tmp_path):
    text = oddsmith("check", "stairs", "--set", "die=2d2+1").stdout
    assert "3 at 25%, 4 at 50%, 5 at 25%" in text and "Sweep of 4 points" in text
    assert all(f"{cost}: about" in text for cost in ("time", "memory", "disk"))
    assert not list(tmp_path.iterdir())


def test_check_refuses_only_when_every_point_is_invalid(oddsmith):
    text = oddsmith("check", "stairs", "--set", "start=15").stdout
    assert "1 of the 4 points tried is invalid" in text
    assert "`start` is 500" in oddsmith("check", "stairs", "--set", "start=500", status=2).stderr


@pytest.mark.parametrize("example", EXAMPLES)
def test_every_example_runs_without_disagreement(oddsmith, tmp_path, example):
    assert "disagree" not in oddsmith("run", example).stderr
    assert (tmp_path / f"{example}.h5").exists()
