"""Milton Bradley's board: Althoen, King and Schilling (1993) and VanderPlas (2017)."""
import json
import math

import pytest

from conftest import ROOT

CLASSIC_MEAN = ("225837582538403273407117496273279920181931269186581786048583/"
                "5757472998140039232950575874628786131130999406013041613400")


@pytest.fixture
def explain(oddsmith):
    return lambda *words: json.loads(oddsmith("explain", *words, "--format", "json").stdout)


def near(value):
    return pytest.approx(value, rel=5e-9)


def test_the_length_and_the_shortest_game(explain):
    found = explain("chutes-and-ladders")
    assert found["point"] == "die = d6, overshoot = stay, players = 1"
    assert (found["metrics"]["p25"], found["metrics"]["p75"]) == (22, 50)
    assert sum(found["distribution"]["chance"]) + found["distribution"]["tail"] == near(1)
    shortest = found["shortest"]
    assert (shortest["length"], round(1 / shortest["chance"], 3)) == (7, 661.787)
    assert [move["turn"] for move in shortest["moves"]] == [1, 2, 3, 4, 5, 6, 7]
    assert shortest["moves"][-1]["state"] == "cell 100"


def test_the_fundamental_matrix(explain):
    cells = {state["cell"]: state for state in explain("chutes-and-ladders")["states"]}
    assert [cells[cell]["turns_left"] for cell in (2, 38, 97, 99)] == near(
        [39.69640612, 34.94030296, 10.78583099, 6])
    assert (cells[99]["visits"], cells[99]["visits_variance"]) == near((1.551620770, 14.66030146))


def test_landings_danger_and_finishes(explain):
    found = explain("chutes-and-ladders")
    landings, jumps = found["board"]["landings"], found["board"]["jumps"]
    assert [landings[cell] for cell in (47, 87, 28, 67)] == near(
        [0.673388857, 0.525128706, 0.575776541, 0.157104649])
    assert min(landings[1:]) == landings[67]
    assert all(jump["uses"] == near(landings[jump["from"]]) for jump in jumps)
    assert (jumps[0]["from"], jumps[0]["danger"]) == (87, near(15.89205448))
    assert (jumps[-1]["from"], jumps[-1]["danger"]) == (80, near(-23.98453638))
    assert found["finishes"][0] == {"way": "by the ladder on 80", "chance": near(0.482793077)}


def test_entropy_and_steady_states(explain):
    found = explain("chutes-and-ladders")
    assert found["positions"]["peak_turn"] == 11
    assert found["positions"]["entropy"][11] == near(4.21069005)
    assert [(c["states"], c["trap"]) for c in found["closed_classes"]] == [(["cell 100"], False)]
    assert found["eigenvalue"] == near(0.9597470203)


def test_a_trap_is_named(explain):
    found = explain("chutes-and-ladders", "--set", "die={faces=[2,3,4,5,6]}")
    assert found["metrics"]["mean"] == "inf"
    traps = [closed for closed in found["closed_classes"] if closed["trap"]]
    assert [(t["states"], t["chance"]) for t in traps] == [(["cell 99"], near(1 - 0.685549394957))]


def test_an_endless_game_has_shares_and_a_mixing_rate(explain, write):
    found = explain(write("flip.toml", """
        [model]
        kind = "rules"
        state = { on = 0 }
        [[model.rule]]
        outcomes = [{ p = "if(on, 0.3, 0.1)", set = { on = "1 - on" } }, { p = "rest" }]
        """))
    assert found["closed_classes"][0]["shares"] == near([0.75, 0.25])
    assert found["eigenvalue"] == near(1 - 0.3 - 0.1)


@pytest.mark.parametrize("cells, routes", [(10, "401"), (100, "17943803336550012914104102513")])
def test_the_ways_to_climb_a_staircase(explain, cells, routes):
    assert explain("stairs", "--set", f"cells={cells}")["board"]["routes"] == routes


def test_the_rarer_item_is_last_two_times_in_three(explain):
    items = explain("warglaives")["items"]
    assert [item["last_missing"] for item in items] == near([1 / 3, 2 / 3])
    # Wald's identity: the copies expected are the rate times the mean length.
    assert [item["spare_copies"] for item in items] == near([7 / 3 - 1, 7 / 6 - 1])


def test_loot_states_read_as_what_is_lacking(explain):
    found = explain("raid-tokens")
    assert [state["state"] for state in found["states"]][::len(found["states"]) - 1] == [
        "lacks 4 + 3 + 3 of the items", "complete"]
    assert "end_complete" not in found["metrics"]
    assert explain("warglaives")["finishes"][0] == {"way": "gets off hand", "chance": near(2 / 3)}


def test_a_race_keeps_the_exact_answers_that_it_has(explain):
    found = explain("race", "--set", "games=1000")
    assert found["simulated"] and "too_fast" not in found["standard_errors"]
    # A ball takes 800 / speed seconds, and multiplies the mean of 1 / speed by `growth`.
    growth = 2 / 3 / 1.1 + 1 / 3 / 0.8
    assert found["metrics"]["mean"] == near(800 / 370 * (growth ** 100 - 1) / (growth - 1))


@pytest.mark.parametrize("example, mean", [
    ("warglaives", "70/3"), ("raid-tokens", "87395/5832"), ("chutes-and-ladders", CLASSIC_MEAN)])
def test_fractions(oddsmith, example, mean):
    assert f"mean = {mean}\n" in oddsmith("explain", example, "--rational").stdout


def test_an_irrational_chance_has_no_fractions(explain):
    found = explain("stairs", "--set", 'die={weights=[1,"sqrt(2)"]}', "--rational")
    assert "irrational" in found["rational"]["reason"]


def test_lengths_are_shown_as_playing_time(oddsmith):
    text = oddsmith("explain", "chutes-and-ladders", "--set", "seconds_per_turn=20").stdout
    assert ["p90", "72", "24", "min"] in [line.split()[:4] for line in text.splitlines()]


def test_a_trace_is_a_legal_game_of_its_seed(explain):
    trace = explain("stairs", "--trace")["trace"]
    cell = 0
    for turn, move in enumerate(trace["moves"], 1):
        pips = int(move["move"].split()[1].rstrip(","))
        cell += pips if cell + pips <= 10 else 0
        assert (move["turn"], move["state"]) == (turn, f"cell {cell}")
    assert (cell, trace["ended"]) == (10, "goal")
    assert explain("stairs", "--trace")["trace"] == trace
    assert explain("stairs", "--trace", "--set", "seed=2")["trace"] != trace


def test_seats_take_turns_in_a_trace(explain):
    trace = explain("stairs", "--trace", "--set", "players=3")["trace"]
    assert [(move["turn"], move["move"][:6]) for move in trace["moves"]] == [
        (i // 3 + 1, f"seat {i % 3 + 1}") for i in range(len(trace["moves"]))]
    assert trace["ended"] == trace["moves"][-1]["move"][:6] + " wins"


def test_a_game_that_is_only_simulated_still_has_its_board_and_a_trace(explain):
    found = explain("chutes-and-ladders", "--trace", "--rational",
                    *(f"--set={word}" for word in ("players=3", "capture=true", "games=500")))
    assert found["simulated"] and "states" not in found and "large" in found["rational"]["reason"]
    assert found["board"]["jumps"][0]["danger"] == near(15.89205448)
    assert found["trace"]["ended"].endswith("wins")


def test_the_policy_is_shown_and_followed(explain):
    found = explain("hanoi", "--trace")
    assert all(state["choice"] for state in found["states"] if "ending" not in state)
    assert len(found["trace"]["moves"]) == found["metrics"]["mean"]
    assert math.log2(found["metrics"]["mean"] + 1).is_integer()


def test_a_rare_drop_is_shown_in_bins(explain):
    found = explain("warglaives", "--set", 'items=[{name="a",rate="main"}]', "--set", "main=1e-9")
    bins = found["distribution"]
    assert bins["cumulative"] == pytest.approx([-math.expm1(-1e-9 * n) for n in bins["length"]])


@pytest.mark.parametrize("example", sorted(path.stem for path in (ROOT / "configs").glob("*.toml")))
def test_every_example_is_explained(oddsmith, example):
    text = oddsmith("explain", example, "--trace", "--set", "games=200").stdout
    assert "Metrics" in text and "One game" in text and "nan" not in text.split()
