"""The coverage experiment: of the simulated means that are `ok`, 95% intervals hold the truth.

Each game is simulated at up to 200 points that differ only in their random numbers. With `-s`, the
tests print the figures of docs/internals/rare-outcomes.md.
"""
import math
import os
import textwrap

import h5py
import numpy as np
import pytest

RUNS = 200


def rules(state, *bodies, end=None):
    ending = f'end = {{ done = "{end}" }}\n' if end else ""
    return (f'kind = "rules"\nstate = {{ {state} }}\n{ending}'
            + "".join(f'[[model.rule]]\ncost = {{ nil = "0 * run" }}\n{body}\n' for body in bodies))


def script(body):
    code = textwrap.indent(textwrap.dedent(body).strip(), "    ")
    return (f'kind = "script"\ncode = """\nimport math, random\ndef game(run=1):\n'
            f'    gold = 0 * run\n{code}\n    return gold\n"""\n')


def card(chance, prize, won):
    return rules("n = 0", f"""outcomes = [
        {{ p = {chance}, set = {{ n = {won} }}, cost = {{ gold = {prize} }} }},
        {{ p = 0.3, set = {{ n = 1 }}, cost = {{ gold = 2 }} }},
        {{ p = "rest", set = {{ n = 1 }} }}]""", end="n > 0")


def petersburg(heads, cap):
    game = rules("heads = 0, paid = 0", f"""outcomes = [
        {{ p = "if(heads < {cap}, {heads}, 0)", set = {{ heads = "heads + 1" }} }},
        {{ p = "rest", set = {{ paid = 1 }}, cost = {{ gold = "2 ^ heads" }} }}]""",
                 end="paid == 1")
    return game, "mean_gold", sum((2 * heads) ** k * (1 - heads) for k in range(cap)) + (
        2 * heads) ** cap


def slot_machine(state):
    return rules("lit = 0", f"""outcomes = [
        {{ p = 1e-7, set = {{ lit = {state} }}, cost = {{ gold = 1000000 }} }},
        {{ p = 0.4, set = {{ lit = 0 }}, cost = {{ gold = 2 }} }},
        {{ p = "rest", set = {{ lit = 0 }} }}]""")


def lottery(payout):
    """Six of 49. `payout` gives 10 ** 8 for six `hits`, and otherwise nothing."""
    return (script("hits = len(set(random.sample(range(49), 6)) & {3, 11, 19, 23, 37, 41})\n"
                   f"gold += random.expovariate(1)\n{textwrap.dedent(payout)}"),
            "mean", 1 + 1e8 / math.comb(49, 6))


def meter(top, end):
    """A meter that falls twice as often as it rises, and pays at the top."""
    return rules("level = 1", f"""when = "level < {top}"
        outcomes = [{{ p = 0.1, cost = {{ gold = 2 }} }},
                    {{ p = 0.3, set = {{ level = "level + 1" }} }},
                    {{ p = 0.6, set = {{ level = "max(level - 1, 0)" }} }}]""", f"""
        when = "level == {top}"
        outcomes = [{{ p = 1, set = {{ level = 0 }}, cost = {{ gold = 1e7 }} }}]""", end=end)


def meter_mean(top):
    """By the gambler's ruin, and Wald's identity for the turns that it takes."""
    reaches_top = 1 / (2 ** top - 1)
    return 1e7 * reaches_top + 0.2 * (1 - top * reaches_top) / 0.3


# By name: the model, the metric and its true value.
WILD = {
    "scratch card": (card(1e-5, 500000, 1), "mean_gold", 5.6),
    "jackpot with its own ending": (card(1e-5, 500000, 2), "mean_gold", 5.6),
    "small jackpot": (card(1e-4, 300, 2), "mean_gold", 0.63),
    "frequent jackpot": (card(2e-3, 300, 2), "mean_gold", 1.2),
    "rare loss": (card(1e-5, -20000, 2), "mean_gold", 0.4),
    "St Petersburg": petersburg(0.5, 30),
    "St Petersburg, 25% heads": petersburg(0.25, 30),
    "St Petersburg, 35% heads": petersburg(0.35, 30),
    "slot machine": (slot_machine(1), "rate_gold", 0.9),
    "rare long branch": (rules(
        "n = 0",
        'when = "n == 0"\noutcomes = [{ p = 2e-5, set = { n = 1 } }, '
        '{ p = 0.5, set = { n = 2 } }, { p = "rest" }]',
        'when = "n == 1"\noutcomes = [{ p = 5e-5, set = { n = 2 } }, { p = "rest" }]',
        end="n == 2"), "mean", (1 + 0.4) / 0.50002),
    "a meter": (meter(22, "level == 0"), "mean_gold", meter_mean(22)),
    "rare events, without a graph": (rules("drops = 0", """outcomes = [
        { p = 1e-12, cost = { gold = 1e10 } },
        { p = 2e-3, set = { drops = "drops + 1" }, cost = { gold = 1 } },
        { p = "rest" }]"""), "rate_gold", 0.012),
    "script: narrow band": (script("""
        gold += random.gauss(0, 1)
        r = random.random()
        if r < 0.3:
            gold += 2
        elif r < 0.30001:
            gold += 500000"""), "mean", 5.6),
    "script: lucky number": (script("""
        for _ in range(4):
            gold += random.expovariate(1)
            if random.randint(1, 10 ** 7) == 777:
                gold += 10 ** 6"""), "mean", 4.4),
    "script: three reels": (script("""
        reels = [random.choices(range(3), [70, 1, 29])[0] for _ in range(3)]
        gold += random.expovariate(1) + 10 ** 6 * (reels == [1, 1, 1])"""), "mean", 2),
    "script: log-normal": (script("gold += math.exp(random.gauss(0, 3))"), "mean", math.exp(4.5)),
    "script: mild log-normal": (
        script("gold += math.exp(random.gauss(0, 1.5))"), "mean", math.exp(1.125)),
    "script: Pareto": (script("gold += (1 - random.random()) ** -0.7"), "mean", 1 / 0.3),
    "loot: one drop in a million": (
        'kind = "loot"\nitems = [{ name = "coin", rate = 0.5, value = "2 + 0 * run" },\n'
        '{ name = "crown", rate = 1e-6, value = 1e6 }]\ndrops = "independent"\n', "rate_value", 2),
}
# Only the search of branches finds these, which is slow, and the same for any number of games.
HIDDEN = {
    "script: royal flush": (script("""
        deck = list(range(52))
        random.shuffle(deck)
        hand = [deck.pop() for _ in range(5)]
        gold += random.expovariate(1)
        if len({c // 13 for c in hand}) == 1 and sorted(c % 13 for c in hand) == [8, 9, 10, 11, 12]:
            gold += 10 ** 6"""), "mean", 1 + 4e6 / math.comb(52, 5)),
    "script: matching ticket": (script("""
        ticket = [random.randint(0, 9) for _ in range(7)]
        drawn = [random.randint(0, 9) for _ in range(7)]
        gold += random.expovariate(1) + (5e7 if drawn == ticket else 0)"""), "mean", 6),
    "script: six of 49": lottery("gold += 10 ** 8 if hits == 6 else 0"),
    "script: a list of prizes": lottery("gold += [0, 0, 0, 0, 0, 0, 10 ** 8][hits]"),
    "script: a dict of prizes": lottery("gold += {1: 0, 2: 0, 6: 10 ** 8 + 0 * run}.get(hits, 0)"),
    "script: a nested table": lottery(
        "gold += [[0] * 7, [0] * 6 + [2 * 10 ** 8]][random.randrange(2)][hits]"),
    "script: a loop over prizes": lottery("""
        for needed, prize in [(6, 10 ** 8), (2, 0), (1, 0)]:
            if hits >= needed:
                return gold + prize"""),
    "script: a prize by arithmetic": lottery("gold += hits // 6 * 10 ** 8"),
    "script: a prize by `max`": lottery("gold += max(0, 10 ** 8 * hits - 5 * 10 ** 8)"),
    "script: the second prize": (script("""
        hits = len(set(random.sample(range(200), 6)) & {3, 11, 19, 23, 37, 41})
        gold += random.expovariate(1) + [0, 0, 0, 0, 10 ** 5, 0, 10 ** 7][hits]"""),
                                 "mean", 1 + (15e5 * math.comb(194, 2) + 1e7) / math.comb(200, 6)),
    "script: a flag": (script("""
        drawn, won = random.sample(range(49), 6), True
        for number in [3, 11, 19, 23, 37, 41]:
            if number not in drawn:
                won = False
        gold += random.expovariate(1) + (10 ** 8 if won else 0)"""),
                       "mean", 1 + 1e8 / math.comb(49, 6)),
    "script: two flags": (script("""
        hand = random.sample(range(52), 5)
        flush = len({c // 13 for c in hand}) == 1
        royal = flush and {c % 13 for c in hand} == {8, 9, 10, 11, 12}
        gold += random.expovariate(1) + (10 ** 6 if royal else 0)"""),
                          "mean", 1 + 4e6 / math.comb(52, 5)),
    "script: a ticket a week": (script("""
        for week in range(52):
            hits = sum(number % 8 == 3 for number in random.sample(range(49), 6))
            gold += random.expovariate(1) + [0, 0, 0, 0, 0, 0, 10 ** 8][hits]"""),
                                "mean", 52 + 52e8 / math.comb(49, 6)),
    "script: a modest prize": (script("""
        gold += random.expovariate(1)
        if sorted(random.sample(range(30), 4)) == [3, 7, 11, 19]:
            gold += 1000"""), "mean", 1 + 1000 / math.comb(30, 4)),
    "script: three of one symbol": (script("""
        a, b, c = [random.randrange(200) for _ in range(3)]
        gold += random.expovariate(1) + (10 ** 7 if a == b == c == 7 else 0)"""), "mean", 2.25),
    "script: five deviations out": (script("""
        gold += random.gauss(0, 1)
        if gold > 5:
            gold += 10 ** 7"""), "mean", 0.5e7 * math.erfc(5 / math.sqrt(2))),
    "five dice, as a rate": (rules("last = 0", """
        roll = { a = "d30", b = "d30", c = "d30", d = "d30", e = "d30" }
        set = { last = "a" }
        [[model.rule.outcomes]]
        cost.gold = "if(a == 7 and b == 12 and c == 3 and d == 22 and e == 15, 1e8, a == b)"
        """), "rate_gold", 1e8 / 30 ** 5 + 1 / 30),
    "script: sum of uniforms": (script("""
        gold += random.random() + random.random() + random.random()
        if gold > 2.99:
            gold += 10 ** 8"""), "mean", 1.5 + 1e8 * 0.01 ** 3 / 6),
}
TAME = {
    "board": ('kind = "board"\ncells = 1\n'
              'die = { faces = [0, 1], weights = [5, "1 + 0 * run"] }\n', "mean", 6),
    "rare drop": (rules("n = 0", 'outcomes = [{ p = 1e-4, set = { n = 1 } }, { p = "rest" }]',
                        end="n == 1"), "mean", 1e4),
    "rare small prize": (card(1e-5, 5, 2), "mean_gold", 0.60005),
    "St Petersburg, 10% heads": petersburg(0.1, 30),
    "script: critical hits": (script("""
        for _ in range(10):
            gold += random.gauss(10, 2) * (3 if random.random() < 0.05 else 1)"""), "mean", 110),
    "script: a prize that is off": (script("""
        chance, mode = 0.0, run * 0 + 1
        gold += random.expovariate(1)
        if random.random() < chance or mode == 2:
            gold += 10 ** 6"""), "mean", 1),
    "script: a negligible prize": (script("""
        gold += random.expovariate(1) + (10 ** 6 if random.random() < 1e-12 else 0)"""), "mean", 1),
    "script: a guard on a loop": (script("""
        while random.gauss(0, 1) > 0:
            gold += 1
            if gold > 10000:
                break"""), "mean", 1),
    "script: sentinels": (script("""
        speed = random.uniform(1, 2)
        if speed < 1e-9:
            speed = 1e-9
        deck = list(range(8))
        random.shuffle(deck)
        for place in range(8):
            if deck[place] == 0:
                return gold + place + 1 / speed
        gold += 10 ** 6"""), "mean", 3.5 + math.log(2)),
    "script: a negligible prize in a table": (script("""
        hits = len(set(random.sample(range(400), 6)) & {3, 11, 19, 23, 37, 41})
        gold += random.expovariate(1) + [0, 0, 0, 0, 0, 0, 10 ** 5][hits]"""), "mean", 1),
    "script: a level out of reach": (script("""
        gold += random.expovariate(1) + [0, 0, 0, 0, 10 ** 6][random.randint(1, 12) // 4]"""),
                                     "mean", 1),
    "script: waiting time": (script("gold += random.expovariate(0.5)"), "mean", 2),
}


@pytest.fixture
def simulate(oddsmith, write, tmp_path):
    def run(game, analysis, runs=RUNS, play=None):
        model, metric, _ = game
        write("game.toml", f"[model]\n{model}[sweep]\nrun = {{ from = 1, to = {runs} }}\n"
                           f'[analysis]\nmethod = "simulate"\nmetrics = ["{metric}"]\n{analysis}')
        done = oddsmith("run", "game.toml", "-o", "game.h5", "--force", status=None,
                        env=os.environ | ({"ODDSMITH_PLAY": play} if play else {}))
        assert done.returncode in (0, 1), done.stderr
        with h5py.File(tmp_path / "game.h5") as file:
            return (file["status"][()] == 0,
                    *(file[f"sim_{metric}{end}"][()] for end in ("_low", "_high")), done.stderr)

    return run


def coverage(simulate, name, game, games, max_turns=10 ** 6, runs=RUNS):
    """The points that are `ok`, and those of them whose interval misses."""
    ok, low, high, _ = simulate(game, f"games = {games}\nmax_turns = {max_turns}", runs)
    missed = ok & ~((low <= game[2]) & (game[2] <= high))
    print(f"\n| {name} | {games} | {ok.sum()} | {missed.sum()} |", end="")
    return ok.sum(), missed.sum()


@pytest.mark.parametrize("name", WILD)
def test_intervals_of_wild_games_hold_or_are_withdrawn(simulate, name):
    is_rate = WILD[name][1].startswith("rate")
    for games in (100,) if is_rate else (300, 10000):
        ok, missed = coverage(simulate, name, WILD[name], games, 500 if is_rate else 10 ** 6)
        assert missed <= 0.1 * ok + 1


@pytest.mark.parametrize("name", HIDDEN)
def test_jackpots_behind_a_branch_are_found(simulate, name):
    games, max_turns = (100, 500) if HIDDEN[name][1].startswith("rate") else (10000, 10 ** 6)
    ok, missed = coverage(simulate, name, HIDDEN[name], games, max_turns, runs=50)
    assert missed <= 0.1 * ok + 1


@pytest.mark.parametrize("name", TAME)
def test_tame_games_are_not_flagged(simulate, name):
    for games in (100, 3000):
        ok, missed = coverage(simulate, name, TAME[name], games)
        assert ok >= RUNS - 1 and missed <= 0.1 * ok


def test_a_payout_that_leads_nowhere_else_is_averaged(simulate):
    ok, low, high, _ = simulate(WILD["scratch card"], "games = 100", runs=1)
    assert ok and low == pytest.approx(5.6) and high == pytest.approx(5.6)
    ok, low, high, _ = simulate((slot_machine(0), "rate_gold", 0.9), "games = 100", runs=1)
    assert ok and low == pytest.approx(0.9) and high == pytest.approx(0.9)


@pytest.mark.parametrize("play", ["interpreter", "native"])
def test_the_message_names_the_outcome_and_the_games(simulate, play):
    ok, _, _, message = simulate(WILD["script: narrow band"], "games = 100", runs=1, play=play)
    assert not ok
    assert "one game in 100,000 gives 500000 or more" in message
    assert "about 2,000,000 games" in message


def test_a_jackpot_is_found_in_long_games(simulate):
    ok, low, high, _ = simulate(WILD["slot machine"], "games = 100", runs=4)
    assert np.all(~ok | ((low <= 0.9) & (0.9 <= high)))


def test_precision_plays_on_until_the_jackpot_is_weighed(simulate):
    game = (card(1e-5, 50000, 2), "mean_gold", 1.1)
    ok, low, high, _ = simulate(game, 'precision = "20%"', runs=10)
    assert ok.all() and np.sum((low <= 1.1) & (1.1 <= high)) >= 8


@pytest.mark.parametrize("column", ["prize", "prize_list"])
def test_a_jackpot_in_one_row_of_a_long_table_is_found(oddsmith, write, tmp_path, column):
    prizes = [500000 if row == 137 else 2 + row % 3 for row in range(300)]
    if column == "prize":
        write("cards.csv", "prize\n" + "".join(f"{prize}\n" for prize in prizes))
        model, sweep = card(1e-5, '"prize"', 2), 'points = "cards.csv"'
    else:
        model, sweep = card(1e-5, '"prize[0]"', 2), f"prize = {[[prize] for prize in prizes]}"
    write("cards.toml", f"[model]\n{model.replace('0 * run', '0')}[sweep]\n{sweep}\n"
                        '[analysis]\nmethod = "simulate"\ngames = 1000\nmetrics = ["mean_gold"]')
    oddsmith("run", "cards.toml", "-o", "cards.h5", status=None)
    with h5py.File(tmp_path / "cards.h5") as file:
        assert np.flatnonzero(file["status"][()]).tolist() == [137]
