"""Scripts as a user meets them: parameters, what is measured, refusals, limits and the examples."""
import json
import math
import re
import textwrap
from fractions import Fraction

import pytest
from conftest import cap_memory

COIN = """\
import random

BONUS = 2
PRIZE = 10 * BONUS


def game(p=0.5, wins=1):
    turns = gold = 0
    while wins > 0:
        turns += 1
        if random.random() < p:
            wins -= 1
            gold += PRIZE
    return {"gold": gold, "turns": turns}
"""


def in_game(body, head="import random\n"):
    """The body begins on line 3, in column 5."""
    return f"{head}def game():\n{textwrap.indent(body, '    ')}\n"


@pytest.fixture
def rows(oddsmith, write):
    """Runs a script, or with no line end in `source` a config, and returns the points."""
    def run(source, *settings):
        config = write("game.py", source) if "\n" in source else source
        done = oddsmith("run", config, "--format", "json", "--force",
                        *[f"--set={setting}" for setting in settings])
        return json.loads(done.stdout)

    return run


@pytest.fixture
def refusal(oddsmith, write):
    def run(source, *settings, **options):
        write("game.py", source)
        return oddsmith("run", "game.py", *[f"--set={setting}" for setting in settings], status=2,
                        **options).stderr

    return run


def column(points, name):
    return pytest.approx([point[name] for point in points], rel=1e-9)


def test_arguments_and_constants_are_parameters(rows):
    points = rows(COIN, "p=25%", "sweep.wins=[1, 3]", "sweep.BONUS=[1, 1.5]")
    assert column(points, "mean") == [4, 4, 12, 12]
    assert column(points, "mean_gold") == [10, 15, 30, 45]


def test_a_whole_number_is_an_int_unless_the_default_is_a_float(rows):
    source = "def game(a=1, b=1.0):\n    return isinstance(a, int) + 2 * isinstance(b, int)\n"
    assert column(rows(source, "sweep.a=[2, 2.5, 3]", "b=2"), "mean") == [1, 0, 1]


def test_parameters_may_be_text_lists_and_functions(rows):
    source = """
def low(items): return min(items)
def high(items): return max(items)
def game(pick=low, items=(1, 2), mode="pi", twice=False, prices={"a": 1}):
    return pick(items) * (1 + twice) + (100 if mode == "1/2" else 0) + prices["a"]
"""
    points = rows(source, 'sweep.pick=["low", "high"]', "items=[5, 3, 9]", "mode=1/2", "twice=true",
                  "prices={ a = 0.5 }")
    assert column(points, "mean") == [106.5, 118.5]


def test_parameters_are_sampled_tabled_and_tuned(oddsmith, rows, write):
    sample = "sweep.sample={ count = 8, vary = { p = { from = 0.1, to = 0.9 } } }"
    points = rows(COIN, sample)
    assert column(points, "mean") == [1 / point["p"] for point in points]
    write("points.csv", "p,BONUS\n0.2,1\n0.4,3\n")
    points = rows(COIN, 'sweep.points={ table = "points.csv" }')
    assert column(points, "mean") == [5, 2.5] and column(points, "mean_gold") == [10, 30]
    done = oddsmith("tune", "game.py", "--set", "tune.vary={ p = { from = 0.01, to = 1 } }",
                    "--set", "tune.target={ mean = 8 }")
    assert float(re.search(r"p = ([\d.]+)", done.stdout)[1]) == pytest.approx(0.125, rel=1e-4)


def test_a_misspelt_or_ambiguous_parameter_is_refused(refusal, rows):
    assert "did you mean `BONUS`" in refusal(COIN, "BONSU=1")
    series = "def game(games=7):\n    return games\n"
    assert "`params.games`" in refusal(series, "games=5")
    assert column(rows(series, "params.games=5"), "mean") == [5]


def test_a_result_runs_again_without_its_script(oddsmith, rows, tmp_path):
    rows(COIN, "wins=2")
    (tmp_path / "game.py").unlink()
    done = oddsmith("run", "game.h5", "-o", "again.h5", "--set", "p=0.1", "--format", "json")
    assert column(json.loads(done.stdout), "mean") == [20]


def test_inline_code_is_located_in_its_config(oddsmith, write):
    write("a.toml", "[model]\nkind = 'script'\ncode = '''\ndef game():\n    return nope\n'''\n")
    assert "a.toml:5:12: `nope` is not defined" in oddsmith("run", "a.toml", status=2).stderr


def test_a_tuple_is_named_by_its_variables_and_a_bool_is_a_condition(rows):
    source = in_game("pips = random.randint(1, 6)\nhigh = pips > 4\nreturn pips, high, -pips / 2")
    point, = rows(source, 'metrics=["mean", "mean_high", "mean_result_2", "mean_pips_if_high"]')
    assert [3.5, 1 / 3, -1.75, 5.5] == pytest.approx(
        [point[name] for name in ("mean", "mean_high", "mean_result_2", "mean_pips_if_high")])


def test_each_place_of_a_series_is_over_the_games_that_reach_it(rows):
    source = in_game("n = random.randint(1, 3)\nreturn {'n': n, 'copies': [n] * n}")
    point, = rows(source, "games=20000")
    means = list(point["sim_mean_copies"].values())
    assert means == pytest.approx([2, 2.5, 3], abs=0.03)  # 5 standard errors


def test_check_tells_state_from_counters_and_names_what_is_passed_over(oddsmith, write):
    write("game.py", COIN + "\n\nimport numpy\nprint(numpy.mean([game() for _ in range(9)]))\n")
    text = oddsmith("check", "game.py").stdout
    assert re.search(r"state: wins\b", text) and re.search(r"counters.*: .*turns", text)
    assert "does not need it: line 18" in text


def test_check_says_where_the_order_of_a_set_matters(oddsmith, write):
    write("game.py", in_game("s = {8, 1}\nn = sum(s)\nreturn n + list(s)[0]"))
    assert "rising order on line 5;" in oddsmith("check", "game.py").stdout


REFUSED = [
    ("x = 1\n  y = 2", "4:7", "indented too far"),
    ("if x = 1: pass", "3:10", "`==` compares"),
    ("return (1", "3:12", "never closed"),
    ("return “a”", "3:12", "U+201C"),
    ("return game()", "3:12", "write it as a `while` loop"),
    ("try:\n    return 1\nexcept ValueError:\n    return 2", "3:5", "test with `if`"),
    ("yield 1", "3:5", "append to a list"),
    ("global total\nreturn 1", "3:5", "`nonlocal`"),
    ("class Hero: pass\nreturn Hero()", "3:5", "in a dict"),
    ("return 'a' + 'b'", "3:16", "in a tuple"),
    ("return f'{1}'", "3:12", "in a tuple"),
    ("return random.randit(1, 6)", "3:12", "did you mean `randint`"),
    ("return math.sqrt(2)", "3:12", "add `import math`"),
    ("import numpy as np\nreturn np.random.rand()", "4:12", "`random.random()`"),
    ("import os\nreturn os.system('true')", "4:12", "the module `os` is not supported"),
    ("return open('x')", "3:12", "can reach no file"),
    ("return 2 ** 64 + 99999999999999999999", "3:22", "more than 64 bits"),
    ("z = zip([1], [2])\nreturn len(list(z)) + len(list(z))", "4:36", "read only once"),
    ("from oddsmith import choose\nreturn choose([1, 2])", "4:12", 'maximize = "result"'),
    ("from oddsmith import roll\nreturn roll('2x6')", "4:12", "2x6"),
    ("from oddsmith import roll\nreturn roll(f'{2}d6')", "4:12", "sum(dice(count, sides))"),
]


@pytest.mark.parametrize("body, place, advice", REFUSED, ids=[each[2] for each in REFUSED])
def test_a_refusal_says_where_and_what_to_write(refusal, body, place, advice):
    message = refusal(in_game(body))
    assert f"game.py:{place}: " in message and advice in message


@pytest.mark.parametrize("source, advice", [
    ("total = 0\nfor i in range(9):\n    total += i\n", "`def game():`"),
    ("def a(): return 1\ndef b(): return 2\n", "which of a, b"),
    ("def game(n):\n    return n\n", "`--set n=...`"),
    ("DECK = [1, 2]\ndef game():\n    return DECK.pop()\n", "list(DECK)"),
    ("DECK = [[1, 2]]\ndef game():\n    return list(DECK)[0].pop()\n", "carry over"),
    ("def game(seen=[]):\n    seen.append(1)\n    return len(seen)\n", "carry over"),
    ("N = 1\ndef game():\n    return N\nfor N in (2, 3):\n    print(game())\n", "driver code"),
    ("HP = 9\ndef game():\n    hp = HP\n    hp -= HP // 2\n    return hp\n"
     "for HP in (2, 3):\n    print(game())\n", "driver code"),
    ("import random\nN = random.random()\ndef game():\n    return N\n", "into the game"),
    (in_game("return [1] if random.random() < 0.5 else 1"), "the same entries"),
    (in_game("return 'bust' if random.random() < 0.5 else 1"), "the same entries"),
    ("def game():\n    pass\n", "`return` what is to be measured")])
def test_a_script_that_is_not_one_game_is_refused(refusal, source, advice):
    assert advice in refusal(source)


@pytest.mark.parametrize("setup, driver", [
    ("for i in range(3):\n    DECK.append(i + 1)", "for i in range(9):\n    game()"),
    ("alias = DECK\nmore = [1, 2, 3]\nalias += more", "total = 0\ntotal += game()"),
    ("add = DECK.append\nadd(6)", "import numpy\nx = numpy.array([game(), DECK])\nx.sort()"),
    ("piles = []\npiles.append(DECK)\npiles[0].append(6)", "runs = [game()]\nruns[0] += 1"),
    ("def fill(pile):\n    pile.extend([2, 4])\nfill(DECK)", "print(sorted(DECK), game())"),
    ("def fill(n):\n    DECK.append(n)\nlist(map(fill, [2, 4]))", "n = game()\nn *= 2")])
def test_all_that_builds_a_constant_counts_and_the_driver_does_not(rows, setup, driver):
    source = f"DECK = []\n{setup}\ndef game():\n    return sum(DECK)\n{driver}\n"
    assert column(rows(source), "mean") == [6]


GETTER = "def deck():\n    return DECK\n"
FILLER = "def fill(pile):\n    pile.append(3)\n"


@pytest.mark.parametrize("change", [
    GETTER + "deck().append(3)", GETTER + "pile = deck()\npile += [3]",
    GETTER + "def again():\n    pile = deck()\n    return pile\nagain()[0] = 4",
    GETTER + "def fill():\n    deck().append(3)\nfill()",
    "def piles():\n    return {'a': DECK}\npiles()['a'].append(3)",
    "def same(pile=DECK):\n    return pile\nsame().append(3)",
    "def fill(pile=DECK):\n    pile.append(3)\nfill()",
    "def fill(*piles):\n    piles[1].append(3)\nfill([], DECK)",
    "def fill(n, pile):\n    pile.append(n)\nfill(*(3, DECK))",
    "def build():\n    def add(n):\n        DECK.append(n)\n    add(3)\nbuild()",
    "def build():\n    pile = DECK\n    def add():\n        pile.append(3)\n    add()\nbuild()",
    "PILES = [DECK]\ndef fill():\n    PILES[0].append(3)\nfill()",
    FILLER + "other = fill\nother(DECK)", FILLER + "list(map(fill, [DECK]))",
    FILLER + "def apply(f, x):\n    f(x)\napply(fill, DECK)",
    FILLER + "for step in [fill]:\n    step(DECK)", "add = lambda pile: pile.append(3)\nadd(DECK)",
    "def adder():\n    return lambda n: DECK.append(n)\nadd = adder()\nadd(3)",
    "steps = [lambda: DECK.append(3)]\nfor step in steps:\n    step()",
    "ALL = []\ndef enrol(pile):\n    ALL.append(pile)\nenrol(DECK)\nALL[0].append(3)",
    "named = {'a': DECK, 'b': []}\nfor name, pile in named.items():\n    pile += [3]",
    "max([DECK], key=len).append(3)", "for DECK[0] in [4]:\n    pass"])
def test_a_change_counts_by_whatever_way_it_gets_to_the_constant(rows, change):
    source = f"DECK = [1]\n{change}\ndef game():\n    return sum(DECK)\n"
    python = {}
    exec(source, python)
    assert column(rows(source), "mean") == [python["game"]()] == [4]


@pytest.mark.parametrize("change", [
    "import heapq\nheapq.heappush(DECK, 3)", "from bisect import insort as put\nput(DECK, 3)",
    "import cards\ncards.add_jokers(DECK)", "list.append(DECK, 3)", "DECK.__setitem__(0, 4)",
    "class Box:\n    def fill(self):\n        DECK.append(3)\nBox().fill()",
    "class Box:\n    def __init__(self, pile):\n        pile.append(3)\nBox(DECK)",
    "class Box:\n    def __init__(self):\n        self.pile = DECK\nBox().pile.append(3)",
    "class Box:\n    DECK.append(3)", "exec('DECK = [4]')", "globals()['DECK'] = [4]",
    "random.choice = max", "def main():\n    import cards\n    cards.add(DECK)\n    game()\nmain()",
    "import itertools\nfor pile in itertools.chain([DECK], []):\n    pile.append(3)",
    "def card(f):\n    DECK.append(f())\n@card\ndef fire():\n    return 3",
    "if __name__ != '__main__':\n    DECK = [7]",
    GETTER + "def main():\n    deck().append(3)\n    print(game())\nmain()"])
def test_a_change_that_cannot_be_followed_is_refused(refusal, change):
    source = f"import random\nDECK = [1]\ndef game():\n    return random.choice(DECK)\n{change}\n"
    assert re.search(r"game\.py:\d+:\d+: ", refusal(source))


@pytest.mark.parametrize("driver", [
    "def many():\n    return [game() for _ in range(9)]\nruns = many()\nruns.sort()",
    "def costs():\n    return [card for card in DECK]\ncheap = costs()\ncheap.sort()\ngame()",
    "import charts\nseen = {1: []}\nseen[1].append(game())\ncharts.bars(DECK, seen)",
    "import matplotlib.pyplot as plt\nplt.bar(DECK, DECK)\nprint(game())",
    "import pandas as pd\ntable = pd.DataFrame({'card': DECK})\ntable['mean'] = game()",
    "import numpy as np\ncounts = np.zeros_like(DECK)\ncounts[game()] += 1",
    "seen = {card: [] for card in DECK}\nfor card in DECK:\n    seen[card].append(game())",
    "def best():\n    return max(DECK)\nsum_of = best()\nsum_of += game()\nsum_of += best()",
    "out = {'deck': DECK, 'runs': []}\nout['runs'].append(game())",
    "for card in DECK:\n    line = str(card).ljust(9)\n    line += '|'\n    print(line)",
    "def mixed():\n    pile = list(DECK)\n    random.shuffle(pile)\ngame()\nmixed()",
    "print(globals()['game']())"])
def test_a_driver_that_only_looks_at_a_constant_is_passed_over(rows, driver):
    source = "import random\nDECK = [1, 3]\ndef game():\n    return random.choice(DECK)\n"
    source += driver
    assert column(rows(source), "mean") == [2]


def test_a_script_must_be_utf8(oddsmith, tmp_path):
    (tmp_path / "game.py").write_bytes("def game():\n    return 'é'\n".encode("latin-1"))
    assert "game.py:2:13: this is not UTF-8" in oddsmith("run", "game.py", status=2).stderr


@pytest.mark.parametrize("method", ["exact", "simulate"])
def test_an_error_in_play_gives_the_variables_and_the_draws(refusal, method):
    source = in_game("purse = [5, 7]\nslot = random.randint(0, 2)\nreturn purse[slot]")
    message = refusal(source, f"method={method}")
    assert "game.py:5:12: " in message and "slot = 2" in message and "randint gives 2" in message


@pytest.mark.parametrize("method", ["exact", "simulate"])
@pytest.mark.parametrize("body", [
    "while True: pass", "n = 0\nwhile n >= 0: n += 1\nreturn n",
    "while random.random() < 2: pass\nreturn 1", "for i in range(10**18): pass\nreturn 1",
    "xs = [1]\nfor x in xs: xs.append(x)\nreturn 1"])
def test_an_endless_loop_is_reported(oddsmith, write, body, method):
    write("game.py", in_game(body))
    done = oddsmith("run", "game.py", "--set", f"method={method}", "--set", "games=3", "--set",
                    "max_turns=1000", status=None, timeout=60)
    assert re.search("cut.off|never.finish|too_large|for ever|limit", done.stdout + done.stderr)


def helpers(count, calls):
    chain = "".join(f"def f{i}(x): return {' + '.join([f'f{i + 1}(x)'] * calls)}\n"
                    for i in range(count))
    return f"{chain}def f{count}(x): return x\n" + in_game("return f0(random.randint(0, 1))")


TOO_MUCH = {
    "size": lambda: "#" * 2**20 + "\n" + COIN,
    "brackets": lambda: in_game("return " + "(" * 200_000 + "1" + ")" * 200_000),
    "blocks": lambda: in_game("".join(" " * i + "if 1:\n" for i in range(900)) + " " * 900 + "1"),
    "chain": lambda: in_game("return 1" + "+1" * 400_000),
    "calls": lambda: helpers(5000, 1),
    "inlining": lambda: helpers(30, 3),
    "variables": lambda: in_game("".join(f"v{i} = random.random()\n" for i in range(30_000))),
    "tuples": lambda: in_game("t = random.random()\n" + "t = t, t\n" * 100 + "return 1"),
    "constant tuples": lambda: in_game("t = ()\n" + "t = t, t, t, t\n" * 100 + "return 1"),
    "nested lists": lambda: in_game("x = []\nwhile random.random() < 0.5: x = [x]\nreturn len(x)"),
    "types": lambda: in_game("".join(f"v{i} = " for i in range(2000)) + "0\nwhile 1:\n" + "".join(
        f" v{i} = v{i + 1}\n" for i in range(1999)) + " v1999 = 0.5"),
    "list": lambda: in_game("return len([0] * 10**12)"),
    "range": lambda: in_game("return len(list(range(10**12)))"),
    "doubling": lambda: in_game("x = [1]\nwhile True: x += x"),
    "lists": lambda: in_game("return len([[0] * 900000 for _ in range(900000)])"),
}


@pytest.mark.parametrize("name", TOO_MUCH)
def test_what_is_beyond_a_limit_is_refused(refusal, sanitized, name):
    message = refusal(TOO_MUCH[name](), preexec_fn=None if sanitized else cap_memory)
    assert re.search(r"game\.py.*limit", message)


def test_init_writes_a_script_with_its_config(oddsmith, rows, tmp_path):
    oddsmith("init", "hanoi-script")
    assert (tmp_path / "hanoi-script.py").exists()
    assert column(rows("hanoi-script.toml"), "mean") == [2**discs - 1 for discs in range(3, 9)]


def test_the_gacha_script_agrees_with_the_gacha_rules(rows):
    script, rules = rows("gacha-script"), rows("gacha")
    for name in ("mean", "p90", "max", "within_180", "p99_gems"):
        assert column(script, name) == [point[name] for point in rules]


def test_examples_give_published_values(rows):
    # Osborne, "Markov chains for the RISK board game revisited" (2003), table 3.
    point, = rows("risk", "army=10", "garrison=10")
    assert point["mean_taken"] == pytest.approx(0.568, abs=5e-4)
    # Durango Bill's analysis of Shut the Box, with two dice throughout.
    point, = rows("shut-the-box", "one_die=false")
    assert point["mean_shut"] == pytest.approx(0.071432, abs=5e-7)


def test_the_card_deck_agrees_with_the_hypergeometric_law(rows):
    # With a cost of 1, the first turn serves if the opening hand has a land and a key card.
    point, = rows("card-deck", "lands=14", "copies=3", "cost=1", 'metrics=["within_1"]')
    hands = [math.comb(40 - left_out, 7) for left_out in (0, 14, 3, 17)]
    chance = Fraction(hands[0] - hands[1] - hands[2] + hands[3], hands[0])
    assert point["within_1"] == pytest.approx(chance, rel=1e-12)
