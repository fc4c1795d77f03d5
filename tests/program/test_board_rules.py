"""Random mixes of house rules against a plain implementation."""
import json
from random import Random

import pytest

import random_models
from plain_board import PlainBoard


@pytest.mark.parametrize("seed", range(45))
def test_house_rules_match_a_plain_implementation(oddsmith, write, seed):
    keys = random_models.board(Random(seed)) | {"players": 1 + (seed % 3 > 0),
                                                "capture": seed % 3 == 2}
    found = random_models.results(oddsmith, write, model=keys, analysis={
        "metrics": ["pmf", "win", "mean_rolls", "finish"], "horizon": 30})
    pmf, win, rolls = PlainBoard(keys).play(1500)
    assert found["pmf"] == pytest.approx(pmf[:31], rel=1e-11, abs=1e-300)
    if sum(pmf) > 1 - 1e-13:
        assert found["win"] == pytest.approx(win, rel=1e-10)
        assert found["mean_rolls"] == pytest.approx(rolls, rel=1e-9)


def jumps_of(oddsmith, layout):
    text = oddsmith("explain", "random-layouts", "--set", f"layout={layout}", "--format", "json")
    return sorted((jump["from"], jump["to"]) for jump in json.loads(text.stdout)["board"]["jumps"])


def splitmix_cells(layout):
    """The draw that docs/boards.md describes, which stored results rely on."""
    def mix(x):
        x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9 % 2**64
        x = (x ^ x >> 27) * 0x94d049bb133111eb % 2**64
        return x ^ x >> 31
    draws = (mix((mix(layout) + i * 0x9e3779b97f4a7c15) % 2**64) * 100 >> 64 for i in range(1, 999))
    return [cell for cell in dict.fromkeys(draws) if cell > 0]


@pytest.mark.parametrize("layout", [0, 7, 10**12])
def test_a_layout_is_the_same_board_everywhere(oddsmith, layout):
    cells = splitmix_cells(layout)
    pairs = [tuple(sorted(cells[2 * i:2 * i + 2], reverse=i < 10)) for i in range(19)]
    assert jumps_of(oddsmith, layout) == sorted(pairs)
