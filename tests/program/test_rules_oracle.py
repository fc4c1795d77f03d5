"""Random games written as rules, against plain linear algebra on their matrices."""
import itertools
from collections import defaultdict
from random import Random

import numpy as np
import pytest
from random_models import results

WON, LOST = -1, -2


def random_option(random, size, endless=False):
    """Moves of (target, chance, turns, gold)."""
    chances = random.choice([[1], [0.5, 0.5], [0.25, 0.75], [0.2, 0.3, 0.5]])
    return [(random.randrange(0 if endless else LOST, size), chance,
             random.choice([0, 1, 1, 1, 2]), random.choice([0, 0, 0.5, 1, 3]))
            for chance in chances]


def model_of(game, **keys):
    return {"kind": "rules", "state": {"x": 0}, **keys, "rule": [
        {"when": f"x == {state}", "cost": {"turns": 0}, "outcomes": [
            {"p": chance, "set": {"x": to}, "cost": {"turns": turns, "gold": gold}}
            for to, chance, turns, gold in option]}
        for state, options in enumerate(game) for option in options]}


def matrices(moves):
    """The chances, and the mean turns and gold of a move. The two endings come last."""
    size = len(moves) + 2
    chances, turns, gold = np.diag([0.0] * len(moves) + [1, 1]), np.zeros(size), np.zeros(size)
    for state, option in enumerate(moves):
        for to, chance, *costs in option:
            chances[state, to] += chance
            turns[state] += chance * costs[0]
            gold[state] += chance * costs[1]
    return chances, turns, gold


def in_the_long_run(chances):
    """Staying put half the time changes no share, and makes periodic chains settle."""
    limit = (chances + np.eye(len(chances))) / 2
    for _ in range(30):
        limit = limit @ limit
        limit /= limit.sum(axis=1, keepdims=True)
    return limit


def prospect(moves):
    """The chance of winning and the mean gold, which is infinite if the game may not end."""
    chances, _, gold = matrices(moves)
    limit = in_the_long_run(chances)
    if limit[0, :LOST].sum() > 1e-9:
        return limit[0, WON], np.inf
    return limit[0, WON], np.linalg.solve(np.eye(len(gold)) - chances + limit, gold)[0]


def within(moves, part, most):
    """The chance of ending with at most `most` of turns (part 0) or of gold (part 1)."""
    ended, going = 0, {(0, 0): 1}
    for _ in range(600):
        before, going = going, defaultdict(float)
        for (state, total), reached in before.items():
            for to, chance, *costs in moves[state]:
                if total + costs[part] <= most and to < 0:
                    ended += reached * chance
                elif total + costs[part] <= most:
                    going[to, total + costs[part]] += reached * chance
    return ended


ENDS = {"won": f"x == {WON}", "lost": f"x == {LOST}"}


@pytest.mark.parametrize("seed", range(12))
def test_a_game_without_choices(oddsmith, write, seed):
    random = Random(seed)
    moves = [random_option(random, 5) for _ in range(5)]
    found = results(oddsmith, write, model=model_of([[option] for option in moves], end=ENDS),
                    analysis={"metrics": ["end_won", "mean_gold", "within_3", "within_4.5_gold"]})
    assert (found["end_won"], found["mean_gold"]) == pytest.approx(prospect(moves), abs=1e-9)
    assert found["within_3"] == pytest.approx(within(moves, 0, 3), abs=1e-9)
    assert found["within_4.5_gold"] == pytest.approx(within(moves, 1, 4.5), abs=1e-9)


@pytest.mark.parametrize("seed", range(12))
def test_an_endless_game(oddsmith, write, seed):
    random = Random(seed)
    # Two parts that never meet again, and a turn in every state, so that time always passes.
    halves = [[(to + 1 + 3 * half, chance, turns + (number == 0), gold)
               for number, (to, chance, turns, gold) in enumerate(random_option(random, 3, True))]
              for half in (0, 1) for _ in range(3)]
    moves = [[(1, 0.25, 1, 9), (4, 0.25, 0, 9), (0, 0.5, 1, 9)], *halves]
    chances, turns, gold = matrices(moves)
    limit = in_the_long_run(chances)[:LOST]
    visits = limit[0, :LOST] @ (limit / (limit @ turns)[:, None])
    found = results(oddsmith, write, model=model_of([[option] for option in moves]),
                    analysis={"metrics": ["rate_gold", "share_x"]})
    assert found["rate_gold"] == pytest.approx(visits @ gold, abs=1e-9)
    assert found["share_x"] == pytest.approx((visits * turns)[found["x"]], abs=1e-9)


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("aim", ["end_won", "gold"])
def test_best_play(oddsmith, write, aim, seed):
    random = Random(seed)
    game = [[random_option(random, 4) for _ in range(2)] for _ in range(4)]
    values = np.array([prospect(moves) for moves in itertools.product(*game)])
    if aim == "gold":
        choose, metric, best = {"minimize": aim}, "mean_gold", values[:, 1].min()
    else:
        choose, metric = {"maximize": aim, "opponent": "x >= 2"}, aim
        best = values[:, 0].reshape(4, 4).min(axis=1).max()
    found = results(oddsmith, write, model=model_of(game, end=ENDS, choose=choose),
                    analysis={"metrics": [metric]})
    assert found[metric] == pytest.approx(best, abs=1e-9)


def test_the_way_to_a_mistake_is_told_on_lines_of_its_own(oddsmith, write):
    path = write("game.toml", '[model]\nkind = "rules"\nstate = { x = 0 }\n'
                 'rule = [{ name = "halve", set = { x = "1 + x / 2" } }]\n')
    lines = oddsmith("run", path, status=2).stderr.splitlines()
    assert "  in the state x = 1" in lines and "    1. halve -> x = 1" in lines
