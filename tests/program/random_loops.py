"""Seeded scripts whose loops lie within branches, so that lanes are parked and refilled there."""
from random import Random

NAMES = "abcd"


def random_loops(seed):
    random = Random(seed)

    def name():
        return random.choice(NAMES)

    def number():
        return random.choice([
            name(), name(), str(random.randint(0, 3)), "random.randint(0, 2)", f"({test()})",
            f"({name()} + {name()}) % 4", f"short[{name()} % 2]", f"long[{name()} * 7 % 30] % 5",
            "len(grown)", f"min({name()}, 2)"] if random.random() < 0.6 else NAMES)

    def test():
        return random.choice([
            f"{name()} == {random.randint(0, 2)}", f"{name()} != {name()}", f"{name()} < 2",
            name(), f"not {name()}", "random.random() < 0.5", f"{name()} == 1 and {name()} > 0"])

    def block(depth, in_loop):
        lines = []
        for _ in range(random.randint(1, 3)):
            sort = random.random() if depth < 3 else 1
            if sort < 0.3:
                lines += [f"if {test()}:", *indented(block(depth + 1, in_loop))]
                lines += ["else:", *indented(block(depth + 1, in_loop))] * (sort < 0.15)
            elif sort < 0.5:
                head = (f"while random.random() < {0.5 if in_loop else 0.9}:" if sort < 0.44 else
                        f"for _ in range({name()} % 3 + random.randint(0, 2)):")
                lines += [head, *indented(["total += 1", *block(depth + 1, True)])]
            elif sort < 0.6:
                leaps = ["break", "continue"] * in_loop + [result]
                lines += [f"if {test()}:", f"    {random.choice(leaps)}"]
            else:
                lines.append(random.choice([
                    f"{name()} = {number()}", f"{name()} = {number()}", f"total += {number()}",
                    f"short[{name()} % 2] = {number()}", f"long[{name()} % 30] += {number()}",
                    f"grown = grown[:2] + [{number()}]", f"real = real / 2 + {name()}"]))
        return lines

    def indented(lines):
        return ["    " + line for line in lines]

    result = "return a, b, c, d, total, real, short[0], long[0] + long[1], sum(grown)"
    opening = ["a, b, c, d = [random.randint(0, 2) for _ in range(4)]",
               "total, real, short, long, grown = 0, 0.5, [a, 1], [0] * 30, []"]
    body = [*opening, *block(0, False), *block(0, False), result]
    return "\n".join(["import random", "def game():", *indented(body), ""])
