"""One large point: its threads, its progress, and the tables of starts that share its graph."""
import functools
import itertools
from random import Random

import h5py
import numpy as np
import pytest
from random_models import results
from test_rules_oracle import in_the_long_run, matrices, model_of, random_option

# Either side may push a token round a ring, and each push may end the game.
RING = """
[model]
kind = "rules"
state = { at = 0 }
end = { won = "at == -1", lost = "at == -2" }
choose = { maximize = "end_won", opponent = "mod(at, 2) == 1" }
[[model.rule]]
outcomes = [{ p = 0.1, set = { at = "-1 - (mod(at, 3) == 0)" } },
            { p = 0.5, set = { at = "mod(7 * at + 1, 50021)" } },
            { p = 0.4, set = { at = "mod(at + 2, 50021)" } }]
[[model.rule]]
outcomes = [{ p = 0.2, set = { at = "-1 - (mod(at, 5) < 2)" } },
            { p = 0.8, set = { at = "mod(3 * at + 5, 50021)" } }]
[analysis]
metrics = ["end_won", "mean"]
"""


def numbers_in(path):
    with h5py.File(path) as file:
        return {name: item[()].tobytes() for name, item in file.items()
                if isinstance(item, h5py.Dataset)}


@pytest.mark.parametrize("game", ["pig", "ring.toml"])
def test_threads_change_no_bit(oddsmith, write, tmp_path, game):
    write("ring.toml", RING)
    settings = ["--set", "goal=45"] if game == "pig" else []
    for threads in (1, 2, 5):
        oddsmith("run", game, *settings, "--threads", threads, "-o", f"{threads}.h5")
    one, two, five = (numbers_in(tmp_path / f"{threads}.h5") for threads in (1, 2, 5))
    assert one == two == five


def test_a_large_component_matches_plain_value_iteration(oddsmith, write, tmp_path):
    at, values = np.arange(50021), np.zeros(50021)
    for _ in range(300):
        push = (0.1 * (at % 3 != 0) + 0.5 * values[(7 * at + 1) % 50021]
                + 0.4 * values[(at + 2) % 50021])
        leap = 0.2 * (at % 5 >= 2) + 0.8 * values[(3 * at + 5) % 50021]
        values = np.where(at % 2 == 1, np.minimum(push, leap), np.maximum(push, leap))
    oddsmith("run", write("ring.toml", RING))
    with h5py.File(tmp_path / "ring.h5") as file:
        assert file["end_won"][()] == pytest.approx(values[0], rel=1e-11)


def long_run_rate(moves):
    chances, turns, gold = matrices(moves)
    limit = in_the_long_run(chances)[:-2]
    return limit[0, :-2] @ ((limit @ gold) / (limit @ turns))


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("aim", ["minimize", "maximize", "two sides"])
def test_best_play_for_the_long_run(oddsmith, write, aim, seed):
    random = Random(seed)

    def option(state):
        # Play never comes back from the last two states, so there are often two closed classes.
        return [(max(to, state // 3 * state), chance, turns + (number == 0), gold - 0.5)
                for number, (to, chance, turns, gold) in enumerate(random_option(random, 5, True))]

    game = [[option(state) for _ in range(2)] for state in range(5)]
    rates = np.array([long_run_rate(moves) for moves in itertools.product(*game)])
    if aim == "two sides":
        choose = {"maximize": "rate_gold", "opponent": "x >= 2"}
        best = rates.reshape(4, 8).min(axis=1).max()
    else:
        choose, best = {aim: "rate_gold"}, rates.min() if aim == "minimize" else rates.max()
    found = results(oddsmith, write, model=model_of(game, choose=choose),
                    analysis={"metrics": ["rate_gold"]})
    assert found["rate_gold"] == pytest.approx(best, abs=1e-9)


def test_a_gain_that_takes_no_turns_has_no_rate(oddsmith, write):
    game = [[[(0, 1, 1, 1)], [(0, 1, 0, 1)]]]
    model = model_of(game, choose={"maximize": "rate_gold"})
    with pytest.raises(AssertionError, match="no turns pass"):
        results(oddsmith, write, model=model, analysis={"metrics": ["rate_gold"]})


DUEL = '''
import random

def game(mine=1, theirs=1, aim=0.5):
    turns = 0
    while mine > 0 and theirs > 0:
        turns += 1
        if random.random() < aim:
            theirs -= 1
        elif random.random() < 0.75:
            mine -= 1
    return {"turns": turns, "won": theirs == 0}
'''


@functools.cache
def duel(mine, theirs, aim):
    """The mean turns and the chance of winning."""
    if mine == 0 or theirs == 0:
        return np.array([0, theirs == 0])
    hit = 0.75 * (1 - aim)
    return (aim * duel(mine, theirs - 1, aim) + hit * duel(mine - 1, theirs, aim)
            + [1, 0]) / (aim + hit)


def test_a_table_of_starts_is_right_and_the_same_in_shards(oddsmith, write, tmp_path):
    write("duel.py", DUEL)
    config = write("duel.toml", """
        model = { kind = "script", file = "duel.py" }
        sweep = { mine = { from = 0, to = 9 }, aim = [0.25, 0.5], theirs = [3, 1, 12] }
        analysis = { metrics = ["mean", "mean_won"] }""")
    oddsmith("run", config, "-o", "whole.h5")
    truth = np.array([[[duel(mine, theirs, aim) for theirs in (3, 1, 12)] for aim in (0.25, 0.5)]
                      for mine in range(10)])
    with h5py.File(tmp_path / "whole.h5") as file:
        assert file["mean"][()] == pytest.approx(truth[..., 0], rel=1e-12)
        assert file["mean_won"][()] == pytest.approx(truth[..., 1], rel=1e-12)
    for shard in ("0/3", "1/3", "2/3"):
        oddsmith("run", config, "-o", "parts.h5", "--shard", shard)
    oddsmith("merge", "parts.h5")
    assert numbers_in(tmp_path / "parts.h5") == numbers_in(tmp_path / "whole.h5")


@pytest.mark.parametrize("cost, least, most", [
    ("d", 1, np.inf), ("-d", -np.inf, -1), ("min(d, 20)", 1, 20), ("min(d, 5000)", 1, 5000)])
def test_the_extremes_of_exploding_dice_are_the_games_own(oddsmith, write, cost, least, most):
    model = {"kind": "rules", "state": {"x": 0}, "end": {"done": "x == 1"},
             "rule": [{"roll": {"d": "d6!"}, "set": {"x": 1}, "cost": {"gold": cost}}]}
    found = results(oddsmith, write, model=model, analysis={"metrics": ["min_gold", "max_gold"]})
    assert (found["min_gold"], found["max_gold"]) == (least, most)


def test_a_large_periodic_chain_is_solved(oddsmith, write):
    model = {"kind": "rules", "state": {"x": 0, "seat": 0},
             "end": {"first": "x == -1 and seat == 1", "other": "x == -1 and seat != 1"},
             "rule": [{"set": {"seat": "mod(seat + 1, 3)"}, "outcomes": [
                 {"p": 0.01, "set": {"x": -1}}, {"p": 0.9, "set": {"x": "mod(7 * x + 1, 15013)"}},
                 {"p": 0.09, "set": {"x": "mod(x * x, 15013)"}}]}]}
    found = results(oddsmith, write, model=model, analysis={"metrics": ["end_first"]})
    assert found["end_first"] == pytest.approx(0.01 / (1 - 0.99 ** 3), rel=1e-11)


def test_a_large_prism_model_is_explored_only_until_its_properties_are_decided(oddsmith, write):
    write("walk.prism", """dtmc
        module walk
          x : int init 0;
          fallen : bool;
          [] true -> 0.75 : (x'=x+1) + 0.25 : (x'=x+1) & (fallen'=true);
        endmodule""")
    model = {"kind": "prism", "file": "walk.prism",
             "properties": {"far": "P=? [ !fallen U x>=20 ]"}}
    assert results(oddsmith, write, model=model)["far"] == pytest.approx(0.75 ** 19, rel=1e-13)


@pytest.mark.parametrize("length, status", [(1000, 2), (20_000, 2), (60_000, 0)])
def test_an_error_past_the_target_is_found_in_a_small_model(oddsmith, write, length, status):
    write("line.prism", f"""dtmc
        module line
          x : [0..{length}];
          [] true -> (x'=x+1);
        endmodule""")
    config = write("line.toml", """
        model = { kind = "prism", file = "line.prism", properties = { far = "P=? [ F x=9 ]" } }""")
    assert ("range" in oddsmith("run", config, status=status).stderr) == (status == 2)


# Either of two climbers may try the next rung, and a stalling one may also wait for nothing.
CLIMBERS = """mdp
const bool stalls;
module first
  x : [0..300];
  [] x<300 -> 0.8 : (x'=x+1) + 0.2 : true;
  [] x<300 -> 0.5 : (x'=x+1) + 0.5 : true;
  [] stalls -> true;
endmodule
module second = first [ x=y ] endmodule
rewards true : 1; endrewards
"""


@pytest.mark.parametrize("stalls, most", [("false", 600 / 0.5), ("true", np.inf)])
def test_rewards_of_a_large_mdp_on_any_threads(oddsmith, write, tmp_path, stalls, most):
    write("climb.prism", CLIMBERS)
    config = write("climb.toml", f"""
        params = {{ stalls = {stalls} }}
        [model]
        kind = "prism"
        file = "climb.prism"
        properties = {{ least = "Rmin=? [ F x+y=600 ]", most = "Rmax=? [ F x+y=600 ]" }}""")
    for threads in (1, 2, 5):
        oddsmith("run", config, "--threads", threads, "-o", f"{threads}.h5")
    one, two, five = (numbers_in(tmp_path / f"{threads}.h5") for threads in (1, 2, 5))
    assert one == two == five
    with h5py.File(tmp_path / "1.h5") as file:
        assert (file["least"][()], file["most"][()]) == pytest.approx((600 / 0.8, most), rel=1e-11)


@pytest.mark.parametrize("length", [1000, 10_000, 100_000])
def test_a_target_may_take_the_logarithm_of_0_at_any_size(oddsmith, write, length):
    write("line.prism", f"""dtmc
        module line
          x : [0..{length}];
          fallen : bool;
          [] x<{length} & !fallen -> 0.999 : (x'=x+1) + 0.001 : (fallen'=true);
        endmodule""")
    model = {"kind": "prism", "file": "line.prism",
             "properties": {"far": "P=? [ F log(x, 2) > 8.999 ]"}}
    assert results(oddsmith, write, model=model)["far"] == pytest.approx(0.999 ** 512, rel=1e-12)
