"""A report leads with what was asked, and draws policies, progression and samples."""
import json
import math
import re

import numpy as np
import pytest

from oddsmith.reports import distribution, plots

ONE_ROLL = """
[model]
kind = "rules"
state = { side = 0 }
end = { high = "side == 2", low = "side == 1" }
[[model.rule]]
roll = { d = "2d6" }
cost = { score = "d", gems = "160 * d" }
set = { side = "if(d >= 10, 2, 1)" }
[analysis]
"""


def story(page):
    return page.text.partition("In short")[2].partition("In short")[2].strip()


def test_a_counter_leads_with_its_own_distribution(report, write):
    page = report(write("roll.toml", ONE_ROLL + 'metrics = ["mean_score", "pmf_gems"]'))
    assert story(page).startswith("Score: 7 on average, with a median of 7. At least eight games "
                                  "in ten come to between 4 and 10.")
    assert "Games that come to exactly this" in page.pictures[0] and page.draws("1,000")
    assert not re.search("luck|exactly 1 turn", page.text) and not page.draws("Entropy")


def test_an_ending_leads_with_its_chance(report, write):
    page = report(write("roll.toml", ONE_ROLL + 'metrics = ["end_high", "mean_score"]'))
    assert re.match(r"[^.]*high[^.]*: 16.67%", story(page)) and "83.33%" in page.pictures[0]


def test_a_length_that_never_varies_gives_way(report, write):
    assert story(report(write("roll.toml", ONE_ROLL))).startswith(("Score: 7 ", "Gems: 1,120 "))


def test_the_unit_is_the_users_and_luck_needs_a_direction(report, write):
    page = report(write("life.toml", """
        analysis = { unit = "day" }
        [model]
        kind = "chain"
        start = "a"
        end = { over = ["b"] }
        transitions = [{ from = "a", to = "a", p = 0.9 }, { from = "a", to = "b", p = 0.1 }]"""))
    assert story(page).startswith("Half of all games are over within 7 days.")
    assert "luck" not in page.text and "details" in page.tags


def test_a_failed_requirement_is_on_the_page(oddsmith, write, tmp_path):
    oddsmith("run", write("roll.toml", ONE_ROLL + 'require = ["mean_score > 8"]'), status=1)
    oddsmith("report", "roll.h5")
    assert "A required condition fails" in (tmp_path / "roll.html").read_text(encoding="utf-8")


def test_a_map_of_chances_is_linear_and_has_its_numbers(report, write):
    page = report(write("map.toml", """
        [model]
        kind = "chain"
        start = "a"
        end = { won = ["b"], lost = ["c"] }
        transitions = [{ from = "a", to = "b", p = "(x * y / 101) ^ 2" },
                       { from = "a", to = "c", p = "rest" }]
        [sweep]
        x = { from = 1, to = 10, step = 1 }
        y = { from = 1, to = 10, step = 1 }
        [analysis]
        metrics = ["end_won"]"""))
    assert all(page.draws(f"<!-- {(x * 10 / 101) ** 2:.0%} -->") for x in range(1, 11))
    assert plots.norm_for(1e-4, 0.98, is_chance=True)(0.2) == pytest.approx(0.2, abs=0.01)


def test_no_line_bridges_totals_that_cannot_occur():
    chances = np.zeros(7)
    chances[[0, 2, 6]] = 0.5, 0.25, 0.25
    steps = distribution.masses(plots.panel(), np.arange(7), chances, "black", filled=False)
    assert list(steps.get_data().values) == [0.5, 0.25, 0, 0.25]


def test_a_policy_is_told_by_the_variables_that_decide_it(report, write):
    page = report(write("keep.py", """
import random
from oddsmith import choose

def game():
    bonus = random.randint(0, 2)
    face = random.randint(1, 6)
    if choose(["keep", "again"]) == "again":
        face = random.randint(1, 6)
    return {"score": face + bonus}
"""), settings=['model.choose={maximize="score"}'])
    rows = [[cell.strip("'\"") for cell in row] for row in page.rows]
    assert ["1 to 3", "again"] in rows and ["4 to 6", "keep"] in rows
    assert 'choose(["keep", "again"])' in page.text and "The unlucky 10%" in page.text


def test_ways_to_make_a_roll_are_a_column_for_each_total(report):
    rows = report("shut-the-box").rows
    header = next(row for row in rows if row[0] == "tiles")
    full_box = next(row for row in rows if row[0] == "[1,2,3,4,5,6,7,8,9]")
    assert header[1:] == [str(total) for total in range(3, 13)]
    assert [sum(json.loads(choice)) for choice in full_box[1:]] == list(range(3, 13))


def test_progression_is_one_chart_with_a_line_for_each_segment(report):
    page = report("economy", settings=["games=500"])
    [chart] = [picture for picture in page.pictures if "Level by day" in picture]
    assert all(f"player = {name}" in chart for name in ("casual", "regular", "spender"))
    assert "a line for the median and a band from p10 to p90" in page.text


def test_a_sample_is_ranked_by_known_shares_of_variance(report, write):
    # Sobol's g-function: factor i has the variance 1 / (3 (1 + a_i)^2), and the mean 1.
    weights = {"x": 1, "y": 0, "z": 99, "w": 4.5}
    product = " * ".join(f"(abs(4 * {n} - 2) + {a}) / {1 + a}" for n, a in weights.items())
    vary = ", ".join(f"{name} = {{ from = 0.0, to = 1.0 }}" for name in weights)
    page = report(write("g.toml", f"""
        [model]
        kind = "rules"
        state = {{ done = 0 }}
        end = {{ over = "done == 1" }}
        rule = [{{ cost = {{ g = "{product}" }}, set = {{ done = 1 }} }}]
        [sweep]
        sample = {{ count = 4096, vary = {{ {vary} }} }}
        [analysis]
        metrics = ["mean_g"]"""))
    parts = {name: 1 / (3 * (1 + a) ** 2) for name, a in weights.items()}
    whole = math.prod(1 + part for part in parts.values()) - 1
    shown = {row[0]: float(row[1][:-1]) / 100 for row in page.rows if row[0] in weights}
    assert list(shown)[:3] == ["y", "x", "w"]
    assert shown == pytest.approx({name: part / whole for name, part in parts.items()}, abs=0.012)
    assert page.draws("y explains 7")
