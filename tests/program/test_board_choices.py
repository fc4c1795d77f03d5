"""Boards with a choice of dice and of ladders, against plain value iteration."""
from collections import defaultdict
from random import Random

import pytest

from random_models import results

GOAL = 14
DICE = {"d2": [1, 2], "d4": [1, 2, 3, 4], "2d3": [2, 3, 3, 4, 4, 4, 5, 5, 6]}
SWEEPS = 200


def random_board(seed, **keys):
    random = Random(seed)
    starts = random.sample(range(2, GOAL, 2), 4)
    return {"kind": "board", "cells": GOAL, "dice": list(DICE), "optional_jumps": True,
            "jumps": [[start, random.randrange(1, GOAL, 2)] for start in starts],
            "overshoot": random.choice(["stay", "bounce"]),
            "roll_again_on": [random.randint(3, 6)], **keys}


def resting_places(board, cell, pips):
    """The cells among which the player picks after a roll."""
    to = cell + pips
    if to > GOAL:
        to = cell if board["overshoot"] == "stay" else 2 * GOAL - to
    if to == cell:
        return [cell]
    jump = dict(board["jumps"]).get(to, to)
    return [jump, to] if jump > to else [jump]


def best_roll(board, cell, pick, worth):
    """`worth(cell, again)` is what resting there comes to, and `pick` is min or max."""
    return pick(sum(pick(worth(to, pips in board["roll_again_on"])
                         for to in resting_places(board, cell, pips)) for pips in die) / len(die)
                for die in DICE.values())


@pytest.mark.parametrize("seed", range(6))
def test_one_seat_plays_for_the_fewest_turns(oddsmith, write, seed):
    board, turns = random_board(seed), [0] * GOAL
    for _ in range(SWEEPS):
        for cell in reversed(range(GOAL)):
            turns[cell] = best_roll(
                board, cell, min, lambda to, again: 1 if to == GOAL else turns[to] + (not again))
    found = results(oddsmith, write, model=board, analysis={"metrics": ["mean"]})
    assert found["mean"] == pytest.approx(turns[0], rel=1e-11)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("capture", [False, True])
def test_two_seats_play_to_win(oddsmith, write, capture, seed):
    board = random_board(seed, players=2, capture=capture)
    wins = defaultdict(float)  # Of the seat to move, by its cell and the other's.

    def worth(other, to, again):
        other = 0 if capture and to == other else other
        return 1 if to == GOAL else wins[to, other] if again else 1 - wins[other, to]

    for _ in range(SWEEPS // 4):
        for cell in reversed(range(GOAL)):
            for other in reversed(range(GOAL)):
                wins[cell, other] = best_roll(board, cell, max, lambda *to: worth(other, *to))
    found = results(oddsmith, write, model=board, analysis={"metrics": ["win"]})
    assert found["win"] == pytest.approx([wins[0, 0], 1 - wins[0, 0]], rel=1e-10)
