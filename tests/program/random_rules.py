"""Seeded games of rules, of some thousands of states, with every sort of expression and die."""
from random import Random

TERMS = ["a + {n}", "b - d", "a * {n} + c", "floor((a - b) / {n})", "abs(b - c)", "min(a, d + c)",
         "max(b, {n})", "round(a * 0.37)", "floor(sqrt(a + d))", "mod(c - a, {n})", "d ^ 2",
         "steps[mod(a + d, 4)]", "if(a / {n} < b * 0.5, c, d)", "ceil(min(a * 0.3, b / 7))"]
DICE = ['"d4"', '"2d3"', '"3d4kh1"', '{ sides = 3, count = "1 + mod(a, 2)" }',
        '{ faces = [1, 2, 5], weights = ["1 + b", "p", "2 + c"] }']


def random_rules(seed, has_choices):
    random = Random(seed)

    def term():
        return random.choice(TERMS).format(n=random.randint(2, 7))

    def effect():
        return f'a = "a + 1", b = "mod(b + {term()}, 23)", c = "mod(c + {term()}, 23)"'

    def rule(when):
        return f"""
[[model.rule]]
when = "{when}"
roll = {{ d = {random.choice(DICE)} }}
outcomes = [{{ p = "p", set = {{ {effect()} }}, cost = {{ gold = "{term()}" }} }},
            {{ p = "(1 - p) / (2 + mod(b, 3))", set = {{ {effect()} }}, cost = {{ gold = "p" }} }},
            {{ p = "rest", set = {{ a = "a + d" }} }}]
"""

    aim = 'choose = { maximize = "gold", opponent = "mod(c, 3) == 0" }' if has_choices else ""
    return f"""\
[params]
steps = [3, 1, 4, 1]
[sweep]
p = {[0.3] if seed % 3 else [0.3, 0.45]}
[model]
kind = "rules"
state = {{ a = 0, b = 0, c = 0 }}
end = {{ low = "a >= 25 and b < 9", high = "a >= 25 and b >= 9" }}
{aim}
{rule("b < 15")}{rule("b >= 5" if aim else "b >= 15")}
[analysis]
metrics = ["mean", "mean_gold", "end_low"]
"""
