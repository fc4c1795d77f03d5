"""The exact graph of a script: its answers, its size, and how it is put into words."""
import json
import math
import textwrap
from collections import defaultdict
from fractions import Fraction

import pytest
from cpython_games import all_games


def script(body, parameters=""):
    code = textwrap.indent(textwrap.dedent(body).strip(), "    ")
    return f"import math, random\nimport oddsmith\ndef game({parameters}):\n{code}\n"


@pytest.fixture
def solve(oddsmith, write):
    def rows(source, metrics, *settings, threads=1):
        write("script.py", source)
        return json.loads(oddsmith(
            "run", "script.py", "--format", "json", "--threads", threads, "--set=method=exact",
            f"--set=metrics={json.dumps(metrics)}", *[f"--set={each}" for each in settings]).stdout)

    return rows


@pytest.fixture
def explain(oddsmith, write):
    def explanation(source, *arguments):
        write("script.py", source)
        return json.loads(oddsmith("explain", "script.py", "--format=json", *arguments).stdout)

    return explanation


# CPython plays every game of these. It draws `random()` in eighths.
SMALL_GAMES = {
    "a draw compared twice": """
        r = random.random() * 8
        return 5 if r < 1 else 2 if 8 - r > 4 else r >= 7""",
    "a draw that lives across passes": """
        luck, wins = random.random(), 0
        for step in range(4):
            if luck < random.randint(1, 3) / 4:
                wins += step
        return wins""",
    "a draw that is clipped and rounded": """
        r = random.uniform(-2, 2)
        return (int(r) + 10 * math.floor(r) + 100 * round(r) + 1000 * math.ceil(-r)
                + (abs(r) < 0.5) + 3 * (min(r, 1.0) > 0.5) + 7 * (max(-1.0, r) == -1.0))""",
    "a large die that is only compared": """
        r, prize = random.randint(1, 40), 0
        for bound in (7, 31, 40):
            if random.randint(1, 2) == 1:
                prize += (r < bound) + 2 * (r <= bound) + 4 * (bound < r) + 8 * (r == bound)
        return prize if r != 1 else -3""",
    "counters with factors": """
        gold, gems = 100, 0
        for _ in range(2):
            gold -= random.randint(1, 3)
            if random.random() < 0.25:
                gems += 1
        return 3 * gems - gold / 4""",
    "a counter that some games drop": """
        gold = 0
        for _ in range(3):
            gold += random.randint(0, 2)
            if random.randint(1, 4) == 1:
                return 0
        return gold""",
    "carried variables": """
        mine, theirs = 3, 2
        while mine > 0 and theirs > 0:
            if random.randint(1, 3) + random.randint(0, 1) > 2:
                theirs -= 1
            else:
                mine -= 1
        return mine * mine - theirs""",
    "lists that are one list": """
        a = [0]
        b = a if random.randint(0, 1) else [0]
        for _ in range(3):
            a[0] += random.randint(0, 1)
            b[0] *= 2
        return a[0] + 10 * b[0]""",
    "dealing from both ends": """
        deck = [1, 1, 2, 3, 5]
        random.shuffle(deck)
        total = deck.pop(0)
        while total < 5:
            total += deck.pop()
        return total * deck[0]""",
    "a slice that shares cards with its deck": """
        deck = [1, 2, 2, 3, 4]
        random.shuffle(deck)
        hand = deck[:3]
        return sum(hand) * deck[1] + 100 * (4 in deck[2:]) + hand[1] * sum(hand + hand)""",
    "a burnt card and a hand in any order": """
        deck = [1, 1, 2, 3, 3]
        random.shuffle(deck)
        del deck[0]
        hand = deck[:2]
        del deck[:2]
        return 10 * max(hand) + hand[0] * deck.count(3)""",
    "a hand that is kept while the deck is shuffled again": """
        deck = [1, 2, 3, 4]
        random.shuffle(deck)
        hand = deck[:2]
        random.shuffle(deck)
        return 10 * (hand[0] == deck[0]) + hand[1] * deck[3]""",
    "discards that are shuffled back": """
        deck = [1, 2, 3, 4]
        random.shuffle(deck)
        first = deck.pop()
        hand = [deck.pop(0)]
        del deck[0]
        deck += [first, 7]
        random.shuffle(deck)
        deck[1] = 9
        return deck[0] * hand[0] + deck[1] + first * deck[2]""",
    "a sample of records": """
        picked = random.sample([(1, 0.5), (2, 1.5), (2, 1.5), (3, 4.0)], 3)
        return picked[0][0] * sum(weight for _, weight in picked) + picked[2][1]""",
    "shuffled lists that change": """
        piles = [[1], [2], [3]]
        first = piles[0]
        random.shuffle(piles)
        for _ in range(2):
            piles[random.randint(0, 1)][0] += 10
        return first[0]""",
}


@pytest.mark.parametrize("name", SMALL_GAMES)
def test_the_mean_and_spread_are_those_of_every_game_in_cpython(solve, name):
    source = script(SMALL_GAMES[name])
    games = all_games(source, most=200_000)
    mean = sum(chance * Fraction(result) for chance, result in games)
    variance = sum(chance * (Fraction(result) - mean)**2 for chance, result in games)
    row, = solve(source, ["mean", "sd"])
    assert row["mean"] == pytest.approx(float(mean), rel=1e-12, abs=1e-12)
    assert row["sd"] == pytest.approx(math.sqrt(variance), rel=1e-9)


def test_a_long_move_is_split_and_keeps_its_distribution(solve):
    source = script("""
        best = 0
        for _ in range(2):
            best = max(best, sum(random.randint(1, 6) for _ in range(30)))
        return best""")
    totals = {0: 1.0}
    for _ in range(30):
        before, totals = totals, defaultdict(float)
        for total, chance in before.items():
            for pips in range(1, 7):
                totals[total + pips] += chance / 6
    mean = sum(max(a, b) * p * q for a, p in totals.items() for b, q in totals.items())
    assert solve(source, ["mean"])[0]["mean"] == pytest.approx(mean, rel=1e-12)


PITY = script("""
    pulls = gems = 0
    chance = base
    while True:
        pulls += 1
        gems += price
        if random.random() < chance:
            return {"turns": pulls, "gems": gems}
        chance += ramp""", "base=0.125, ramp=0.25, price=160")


def mean_pulls(base, ramp):
    return 1 + (1 - base) * mean_pulls(base + ramp, ramp) if base < 1 else 1


def test_a_sweep_is_right_across_the_points_where_its_graph_changes(solve):
    rows = solve(PITY, ["mean", "mean_gems"], "sweep.base=[0, 0.1, 0.125, 0.25, 0.3, 1]",
                 "sweep.ramp=[0.125, 0.25, 0.26]", "sweep.price=[0, 3, -160]")
    assert len(rows) == 54
    for row in rows:
        mean = mean_pulls(row["base"], row["ramp"])
        assert row["mean"] == pytest.approx(mean, rel=1e-12)
        assert row["mean_gems"] == pytest.approx(mean * row["price"], rel=1e-12)


def test_counters_add_no_states_and_fractions_are_exact(explain):
    found = explain(PITY, "--rational", "--set=base=0.1", "--set=ramp=0.35")
    assert len(found["states"]) == 5
    mean = mean_pulls(Fraction(1, 10), Fraction(35, 100))
    assert found["rational"]["fractions"]["mean_gems"] == str(160 * mean)


def test_a_deck_has_a_state_for_each_set_of_cards_left(explain):
    found = explain(script("""
        deck = [0] * 20 + [1] * 3
        random.shuffle(deck)
        turns = 0
        while 1 in deck:
            deck.pop()
            turns += 1
        return turns"""))
    assert len(found["states"]) == 21 * 3 + 1
    assert found["metrics"]["mean"] == pytest.approx(3 * 24 / 4)


def test_a_draw_of_a_billion_that_is_only_compared_is_a_lottery(solve):
    row, = solve(script("""
        turns = 1
        while random.randrange(10**9) >= 4:
            turns += 1
        return turns"""), ["mean"])
    assert row["mean"] == pytest.approx(10**9 / 4, rel=1e-12)


def test_a_choice_knows_what_was_drawn_but_not_the_order_of_a_deck(solve):
    source = script("""
        deck = [0, 0, 1]
        random.shuffle(deck)
        r = random.randint(1, 100)
        high = oddsmith.choose([False, True])
        guess = oddsmith.choose([0, 1])
        return {"score": (high == (r > 50)) + 10 * (guess == deck[0])}""")
    row, = solve(source, ["mean_score"], 'choose={maximize="score"}')
    assert row["mean_score"] == pytest.approx(1 + 10 * 2 / 3)


@pytest.mark.parametrize("deal, best", [
    ("hand = random.sample(deck, 3)", 3 * 7 / 4),  # The mean of the highest of three.
    ("random.shuffle(deck); hand = deck[:3]", 3 * 7 / 4),
    ("hand = random.sample(deck, 6)", 3.5),
    ("hand = random.sample(deck, 4); hand.pop()", 3.5),
    ("random.shuffle(deck); random.sample(deck, 2); hand = deck", 3.5),
    ("random.shuffle(deck); hand = deck[3:]", 3.5)])
def test_a_choice_sees_a_hand_but_not_a_pile(solve, deal, best):
    source = script(f"""
        deck = [1, 2, 3, 4, 5, 6]
        {deal}
        return {{"card": hand[oddsmith.choose(range(3))]}}""")
    row, = solve(source, ["mean_card"], 'choose={maximize="card"}')
    assert row["mean_card"] == pytest.approx(best)


def test_a_parameter_that_the_script_lacks_gets_a_warning(oddsmith, write):
    write("script.py", script("return random.random() < chance", "chance=0.5"))
    config = write("c.toml", 'model = { kind = "script", file = "script.py" }\nparams.chanse = 0.1')
    assert "did you mean `chance`?" in oddsmith("run", config).stderr


def test_two_sides_play_nim(solve):
    source = script("""
        side = 0
        while True:
            stones -= oddsmith.choose(range(1, min(3, stones) + 1), opponent=side == 1)
            if stones == 0:
                return ["first", "second"][side]
            side = 1 - side""", "stones=5")
    aim = 'choose={maximize="end_first"}'
    for row in solve(source, ["end_first"], aim, "sweep.stones={from=1,to=13}"):
        assert row["end_first"] == (row["stones"] % 4 != 0)


def test_a_policy_is_given_in_the_names_of_the_script(explain):
    found = explain(script("""
        for left in (1, 0):
            pips = random.randint(1, 6)
            if left == 0 or oddsmith.choose(["keep", "again"]) == "keep":
                return {"pips": pips}"""), '--set=choose={maximize="pips"}', "--trace")
    policy = {state["variables"]["pips"]: state["choice"].strip("'\"")
              for state in found["states"] if "choice" in state}
    assert policy == {pips: "keep" if pips > 3 else "again" for pips in range(1, 7)}


def test_decisions_that_differ_only_in_what_has_no_name_read_differently(explain):
    found = explain(script("""
        for _ in range(3):
            prize = oddsmith.choose([random.randint(1, 3), 0])
            if prize:
                return {"prize": prize}
        return {"prize": 0}"""), '--set=choose={maximize="prize"}')
    decisions = [state["variables"] for state in found["states"] if "choice" in state]
    assert len({str(each) for each in decisions}) == len(decisions) == 9
    assert {each["the options"] for each in decisions} == {"[1, 0]", "[2, 0]", "[3, 0]"}


@pytest.mark.parametrize("use, reason", [
    ("return r", "is counted"),
    ("return r * r < 0.5", "more than scaling"),
    ("return r < random.random()", "with another"),
    ('return oddsmith.choose([0, 1]) == (r < 0.5)', "known to a choice")])
def test_another_use_of_a_continuous_draw_is_refused_with_its_line(oddsmith, write, use, reason):
    write("script.py", script("r = random.random()\n" + use))
    done = oddsmith("check", "script.py", "--set=method=exact", '--set=choose={maximize="result"}',
                    status=None)
    assert "script.py:4:" in done.stdout + done.stderr and reason in done.stdout + done.stderr


def test_an_error_gives_the_line_the_variables_and_the_draws(oddsmith, write):
    write("script.py", script("""
        cell = 0
        while True:
            step = random.randint(1, 2)
            cell += step + random.randint(0, 1)
            if [0, 0, 0, 0, 1][cell]:
                return cell"""))
    error = oddsmith("run", "script.py", "--set=method=exact", status=2).stderr
    assert "script.py:8:" in error and "cell = 5" in error and "line 6: randint gives" in error


def test_a_graph_that_is_too_large_names_the_list_to_blame(oddsmith, write):
    write("script.py", script("""
        rolls = []
        while sum(rolls[::2]) < 100:
            rolls.append(random.randint(1, 6))
        return len(rolls)"""))
    done = oddsmith("check", "script.py", "--set=method=exact", "--set=max_states=5000",
                    status=None)
    assert "`rolls` takes at least" in done.stdout + done.stderr


def test_threads_change_no_bit_of_a_game_with_lists(solve):
    source = script("""
        cells, turns = [0, 0, 0], 0
        while max(cells) < 36:
            cells[random.randrange(3)] += 1 if random.random() < p else 2
            turns += 1
        return turns""", "p=0.3")
    one, two = (solve(source, ["mean", "sd"], "sweep.p=[0.3]", threads=n)[0] for n in (1, 2))
    assert (one["mean"], one["sd"]) == (two["mean"], two["sd"])
