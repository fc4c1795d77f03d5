"""Seeded random scripts over the whole language that `kind = "script"` takes.

A script is filled in from templates, in which <TYPE> stands for an expression and <$TYPE> for a
variable. It folds what it computes into the checksum `seen`. Its numbers stay far below 64 bits and
its loops end, but a few of its games raise an error on purpose.
"""
import random
import re

HEAD = """\
import math
import random
from collections import Counter, defaultdict
from oddsmith import dice, roll

LIMIT = 7
PRIZES = [3, -1, 4, 1, 5]
JUMPS = {1: 8, 4: 2, -3: 0, 6: 6}
SAFE = {2, 3, 5, 7}
RATES = {"a": 0.25, "b": 1, "c": 0.5}
SQUARES = []
for base in range(LIMIT):
    SQUARES.append(base * base % 5)


def clamp(value, low=-4, high=9):
    if value < low:
        return low
    return high if value > high else value


def first_over(items, bar):
    for item in items:
        if item > bar:
            return item


def push(items, *more, room=6):
    for item in more:
        if len(items) < room:
            items.append(item)
    return len(items)


def split(number):
    return number // 3, number % 3

"""

# By type: its variables, a first value, and an int that tells its values apart.
VARIABLES = {
    "int": ("a b c", "<digit>", "@"),
    "bool": ("p q", "True", "@"),
    "float": ("x y", "0.75", "int(@ * 64)"),
    "number": ("m",  "0", "int(@ * 64)"),
    "text": ("s t", "'b'", "['a', 'b', 'c'].index(@)"),
    "maybe": ("n", "None", "(-9 if @ is None else @)"),
    "pair": ("u v", "(1, <digit>)", "@[0] * 5 + @[1]"),
    "row": ("fixed", "[0] * 4", "@[0] + 3 * @[1] + 7 * @[2] + 11 * @[3]"),
    "record": ("hero foe", "{'a': 1, 'b': <digit>, 'c': 0}", "@['a'] + 3 * @['b'] + 7 * @['c']"),
    "list": ("xs ys", "[2, <digit>, 1]", "sum(i * e + 1 for i, e in enumerate(@, 2))"),
    "tuple": ("path", "()", "sum(i * e + 1 for i, e in enumerate(@, 2))"),
    "set": ("have", "{1, 4}", "sum(e * e + 1 for e in @)"),
    "dict": ("bag", "{2: 1}", "sum(i * k + w for i, (k, w) in enumerate(@.items(), 2))"),
    "counter": ("tally", "Counter()", "sum(k * 3 + w * w for k, w in @.items())"),
    "groups": ("piles", "defaultdict(list)", "sum(k + sum(w) + len(w) for k, w in @.items())"),
    "pairs": ("cards", "[(1, 'a'), (0, 'c')]",
              "sum(i * k + (w < 'b') for i, (k, w) in enumerate(@, 2))"),
    "grid": ("grid", "[[0, 1], [2]]", "sum(i * sum(r) + len(r) for i, r in enumerate(@, 2))"),
    "party": ("party", "[{'a': i, 'b': 2, 'c': 0} for i in range(2)]",
              "sum(i * r['a'] + r['b'] - r['c'] for i, r in enumerate(@, 2))"),
}
FLAT_TYPES = ("int", "bool", "float", "number", "text", "maybe", "pair", "row")

# Templates that need no list of changing length; `;;` parts them.
FLAT = {
    "int": """<digit> ;; LIMIT ;; size ;; (<int> + <int>) ;; (<int> - <int>) ;; (<small> * <small>)
        (<int> // <nonzero>) ;; (<int> % <nonzero>) ;; -<int> ;; ~<int> ;; (<int> & <int>)
        (<int> | <int>) ;; (<int> ^ <int>) ;; (<small> << <int> % 4) ;; (<int> >> <int> % 4)
        (<small> ** (<int> % 3)) ;; (<int> if <test> else <int>) ;; (<int> or <int>) ;; +<bool>
        (<int> and <int>) ;; (<bool> + <bool>) ;; abs(<int>) ;; min(<int>, <int>) ;; int(<number>)
        max(<int>, <int>, <int>) ;; round(<float>) ;; round(<int> * 5, -1) ;; math.floor(<number>)
        math.ceil(<float>) ;; clamp(<int>) ;; clamp(<int>, high=<digit>) ;; (<maybe> or <int>)
        PRIZES[<int> % 5] ;; PRIZES[-1 - <int> % 5] ;; JUMPS.get(<int>, <int>) ;; <pair>[<bool>]
        <$row>[<int> % 4] ;; sum(<$row>) ;; max(<$row>) ;; <$row>.count(<int>) ;; len(<text>)
        pow(<small>, 2) ;; math.comb(<int> % 9, <int> % 4) ;; math.gcd(<int>, <int>)
        (<$int> := <small>) ;; sum(k * <small> for k in <range>) ;; len(<range>) ;; bump(<small>)
        (lambda k, j=2: k * j - <$int>)(<small>) ;; (<int>, <int>, <int>)[<int> % 3]
        math.isqrt(abs(<int>)) ;; (<int>).bit_length() ;; bin(<int>).count('1') ;; <draw> ;; <draw>
        pow(<int>, <int> % 9, <nonzero>) ;; 'cabba'.index(<text>)
        'abb'.count(<text>) ;; <draw>""",
    "bool": """True ;; False ;; (<int> < <int>) ;; (<int> == <int>) ;; (<number> >= <number>)
        (<int> <= <int> < <int>) ;; (<int> != <float>) ;; (not <test>) ;; (<bool> and <bool>)
        (<bool> or <bool>) ;; (<bool> ^ <bool>) ;; (<maybe> is None) ;; (<maybe> == <int>)
        (<text> == <text>) ;; (<text> < <text>) ;; (<text> in 'ab') ;; (<int> in SAFE)
        (<int> not in JUMPS) ;; (<int> in (<int>, 2)) ;; (<int> in <range>) ;; (<pair> < <pair>)
        (<pair> == <pair>) ;; bool(<test>) ;; any(k > <int> for k in <$row>) ;; all(<$row>)
        (<int> in <$row>) ;; math.isclose(<float>, <number>) ;; <coin> ;; <coin>""",
    "float": """0.25 ;; -1.5 ;; 0.1 ;; rate ;; (<float> + <number>) ;; (<int> - <float>)
        (<small> * <float>) ;; (<int> / <nonzero>) ;; (<float> // <nonzero>) ;; (<float> % 1.5)
        (<float> % <nonzero>) ;; -<float> ;; abs(<float>) ;; float(<number>) ;; round(<float>, 1)
        min(<float>, <float>) ;; math.sqrt(abs(<number>)) ;; math.log(1 + abs(<number>))
        math.log2(1 + abs(<int>)) ;; math.log10(1 + abs(<int>)) ;; math.sin(<int> / 7)
        math.cos(<int>) ;; math.tanh(<number>) ;; math.atan(<number>)
        math.exp(<small> / 4) ;; (0.5 ** <small>) ;; (2 ** -(<int> % 3 + 1))
        (<float> if <test> else <float>) ;; <real>""",
    "number": """<int> ;; <float> ;; (<number> + <number>) ;; (<number> * <small>) ;; -<number>
        (<number> // <nonzero>) ;; max(<int>, <float>) ;; min(<number>, <number>) ;; abs(<number>)
        (<int> if <test> else <float>) ;; RATES[<text>] ;; clamp(<number>) ;; round(<number>, 1)
        (<number> or <float>) ;; (2 ** (<int> % 4 + -2))""",
    "text": """'a' ;; 'b' ;; "c" ;; (<text> if <test> else <text>) ;; max(<text>, <text>)
        ('a', 'b', 'c')[<int> % 3] ;; 'cab'[<int> % 3]""",
    "maybe": "None ;; <int> ;; JUMPS.get(<int>) ;; first_over(<$row>, <int>) ;; (<int> or None)",
    "pair": """(<int>, <int>) ;; divmod(<int>, <nonzero>) ;; split(<int>) ;; <pair>[::-1]
        max(<pair>, <pair>) ;; (<pair> if <test> else <pair>)""",
    "range": """range(<int> % 4) ;; range(<small> % 3, 4) ;; range(4, <int> % 4, -1)
        range(-2, <int> % 5, 2)""",
    "test": "<bool> ;; <bool> ;; <int> ;; <number> ;; <maybe> ;; (<int> and <float>)",
    "small": "<digit> ;; (<int> % 9 - 3)",
    "nonzero": "2 ;; -3 ;; (<int> % 4 + 1) ;; (<small> or -2)",
}
LISTED = {
    "int": """len(<sized>) ;; sum(<items>) ;; max(<items>, default=<int>) ;; min(<some>)
        <some>[-1] ;; <some>[0] ;; <list>.count(<int>) ;; (<list> + [5]).index(5) ;; SQUARES[<bool>]
        max(<some>, key=lambda k: k % 3) ;; min(<some>, key=abs) ;; push(<$list>, <small>, <small>)
        <dict>.get(<small>, <int>) ;; <$dict>.setdefault(<small>, <small>) ;; <record>[<text>]
        <$dict>.pop(<small>, -1) ;; <$counter>[<small>] ;; <$party>[<bool>][<text>]
        next((k for k in <list> if k > <int>), -1) ;; len(<$groups>[<small>])
        (xs.pop() if xs else 0) ;; sum(sum(r) for r in <grid>)
        Counter(<some>).most_common(1)[0][0] ;; sum(k * j for k, j in zip(<list>, <items>))""",
    "bool": """(<int> in <items>) ;; (<int> in <set>) ;; (<int> in <dict>) ;; (<list> == <list>)
        (<list> < <list>) ;; (<set> <= <set>) ;; (<set> == <set>) ;; (<dict> == <dict>)
        (<$list> is <$list>) ;; any(<items>) ;; all(k % 2 for k in <items>) ;; (<tuple> >= <tuple>)
        <set>.isdisjoint(<list>) ;; (<record> == <record>) ;; ((<int>, <text>) in <pairs>)
        (<list> in <grid>)""",
    "float": "(sum(<some>) / len(<some>)) ;; sum((k / 4 for k in <list>), 0.0)",
    "number": "sum(RATES[w] for k, w in <pairs>) ;; max([<int>, <float>, <int>])",
    "text": "max(RATES, key=RATES.get) ;; min(<record>, key=<record>.get)",
    "maybe": "<dict>.get(<small>) ;; first_over(<list>, <int>)",
    "test": "<sized>",
    "list": """[] ;; [<small>, <small>] ;; list(<items>)[:5] ;; sorted(<items>)[-5:] ;; PRIZES[:]
        sorted(<list>, key=lambda k: k % 3, reverse=<bool>) ;; sorted(<set>, reverse=True)
        (<list> + <list>)[:6] ;; ([<small>] * (<int> % 4)) ;; <list>[<small>:] ;; <list>[::-1]
        <list>[<small>:<small>] ;; <list>[<maybe>:<maybe>:<nonzero>] ;; <list>.copy()
        [k % 5 + <small> for k in <list>] ;; [k for k in <list> if k > <int>] ;; (<list> or <list>)
        [k - j for k in <range> for j in range(k) if j != 1] ;; [*<list>, <small>][-6:]
        (<list> if <test> else <list>) ;; <$groups>[<small>] ;; <hand> ;; <hand>""",
    "some": "(<list> or [4]) ;; (<list> + [<small>]) ;; PRIZES ;; <pair> ;; <$row>",
    "items": """<list> ;; <list> ;; <tuple> ;; <range> ;; reversed(<list>) ;; <dict> ;; <pair>
        <dict>.values() ;; map(clamp, <list>) ;; filter(None, <list>) ;; (k + 1 for k in <list>)
        (k - j for j, k in zip(<list>, (i + a for i in <list>)))
        (list(<list>) if <test> else <range>) ;; (<pair> if <test> else <list>) ;; iter(<list>)
        (reversed(<list>) if <test> else <tuple>) ;; sorted(<dict>.keys() - <set>)
        <record>.values() ;; sorted(<$counter>.elements())""",
    "sized": "<list> ;; <tuple> ;; <set> ;; <dict> ;; <pairs> ;; <$counter>",
    "tuple": "() ;; (<small>,) ;; tuple(<list>) ;; (<tuple> + (<small>,))[-4:] ;; <tuple>[1:]",
    "set": """set() ;; {<small>, <small>} ;; set(<list>) ;; {k % 3 for k in <list>} ;; set(SAFE)
        (<set> | <set>) ;; (<set> & <set>) ;; (<set> - SAFE) ;; (<set> ^ <set>)
        <set>.union(<list>)""",
    "dict": """{} ;; {<small>: <small>, 1: 2} ;; {k: k % 3 for k in <list>} ;; dict(JUMPS)
        dict(zip(<list>, <list>)) ;; <dict>.copy() ;; {**<dict>, 0: <small>}
        dict.fromkeys(<list>, 1)""",
    "counter": """Counter(<list>) ;; (<$counter> + Counter(<list>))
        (<$counter> - Counter(<list>)) ;; (<$counter> | Counter(<list>))
        (<$counter> & Counter(<list>))""",
    "record": """{'a': <small>, 'b': <small>, 'c': 1} ;; dict(a=0, b=<small>, c=2) ;; dict(<record>)
        <$party>[<bool>]""",
    "pairs": """[(k, <text>) for k in <list>] ;; sorted(<pairs>) ;; list(zip(<list>, 'abc'))
        sorted(<pairs>, key=lambda e: (e[1], -e[0])) ;; (<pairs>[1:] + [(<small>, <text>)])""",
    "grid": """[<list>, <list>] ;; [[<small>] * 2 for _ in range(2)] ;; ([<list>] * 2)
        [r[:] for r in <grid>] ;; sorted(<grid>)""",
}
# Draws whose outcomes can be listed, if `random()` is told apart only by eighths.
FINITE_DRAWS = {
    "draw": """random.randint(1, 3) ;; random.randint(-1, <int> % 2) ;; random.randrange(2)
        random.randrange(1, 8, 3) ;; random.choice((2, 2, <int>)) ;; roll('2d2')
        random.choices(PRIZES[:2], weights=[1, 1 + <int> % 3])[0]""",
    "coin": """(random.random() < 0.25) ;; (random.random() * 8 >= <int>)
        (<int> / 8 < random.random() < 0.875) ;; (random.uniform(2, 6) > <int>)""",
    "real": "(<draw> / 4)",
    "hand": """random.sample(<list> + [1, 2], 2) ;; dice(2, 2) ;; random.choices([0, 3], k=2)
        random.sample(range(3), <int> % 3)""",
}
OTHER_DRAWS = {
    "draw": "random.randint(-20, 20) ;; random.choice(PRIZES) ;; int(random.random() * 6)",
    "coin": "(random.random() < <float>)",
    "real": """random.random() ;; random.uniform(<int>, <float>) ;; random.gauss(<small>, 2)
        random.expovariate(2) ;; random.triangular(0, 4, 1)""",
    "hand": "dice(<int> % 4, 6) ;; random.choices(PRIZES, cum_weights=[1, 2, 2, 5, 9], k=3)",
}

# No statement unpacks into one name twice, which CPython 3.11.2 does in the wrong order.
# In a statement `\\` begins a line, each `>` at its start indents it, and <block> is statements.
FLAT_STATEMENTS = """<$int> = <small> ;; <$int> = <int> % 50 ;; <$int> += <small> ;; <$int> //= 2
    <$int> -= <bool> ;; <$int> ^= <small> ;; <$int> = <$int> = <small> ;; <$bool> = <bool>
    <$bool> |= <bool> ;; <$float> = <float> % 9 ;; <$float> *= 0.5 ;; <$number> = <number> % 9
    <$number> += <number> % 3 ;; <$text> = <text> ;; <$maybe> = <maybe> ;; score += <small>
    <$pair> = <small>, <small> ;; a, c = <$int>, <small> ;; u, v = v, u
    b, (a, <$text>) = <small>, (<small>, <text>) ;; <$int>, <$int> = <$pair>
    <$row>[<int> % 4] = <small> ;; <$row>[<int> % 8 - 4] += <small> ;; score += 1 ;; <see> ;; <see>
    fixed[0], fixed[<bool>] = fixed[<bool>], fixed[0] ;; print(f"{<$int>:3} {bump(1)}", <int>)
    <see> ;; <see>"""
LISTED_STATEMENTS = """<$list> = <list> ;; <$list> = <list> ;; <$tuple> = <tuple> ;; <$set> = <set>
    <$dict> = <dict> ;; <$counter> = <counter> ;; <$record> = <record> ;; <$pairs> = <pairs>
    <$grid> = <grid> ;; push(<$list>, <small>) ;; <$list>.sort() ;; <$list>.reverse()
    <$list>.sort(key=lambda k: -(k // 2)) ;; random.shuffle(<$list>) ;; random.shuffle(<$pairs>)
    <$list>.insert(<small>, <small>) \\ del xs[6:], ys[6:] ;; xs += <list> \\ del xs[:-6]
    ys.extend(<range>) \\ del ys[6:] ;; xs[<small>:<small>] = <list> \\ xs[6:] = []
    if xs: \\ > xs[<int> % len(xs)] = 3 ;; if ys: \\ > del ys[0] ;; <$list>.clear()
    if a in xs: \\ > xs.remove(a) ;; if ys: \\ > <$int> = ys.pop(0) ;; <$int>, *<$list> = <some>
    <$set>.add(<small>) ;; <$set>.discard(<small>) ;; <$set> |= <set> ;; <$set> -= {<small>}
    <$dict>[<small>] = <small> ;; bag[b % 3] = bag.get(b % 3, 0) + 1 ;; <$dict>.update(<dict>)
    if c in bag: \\ > del bag[c] ;; <$counter>[<small>] += 1 ;; <$counter>.update(<list>)
    <$record>[<text>] += <small> ;; <$party>[<bool>][<text>] = <small> ;; party.reverse()
    push(<$groups>[<small>], <small>) ;; push(<$grid>[<bool>], <small>) ;; <$grid>[0] = <list>
    if cards: \\ > <$int>, <$text> = cards.pop() ;; if bag: \\ > <$int>, <$int> = bag.popitem()
    later = <items> \\ <$int> = <small> \\ xs.sort() \\ a = first_over(later, 0) or 0"""
FLAT_BLOCKS = """if <test>: \\ > <block> ;; if <test>: \\ > <block> \\ else: \\ > <block>
    if <test>: \\ > <block> \\ elif <test>: \\ > <block> \\ else: \\ > <block>
    for <$int> in <range>: \\ > <loop> ;; for <$int> in <pair>: \\ > <loop> \\ else: \\ > <block>
    for i, <$int> in enumerate(fixed): \\ > score += i \\ > <loop>
    while fuel > 0 and <test>: \\ > fuel -= 1 \\ > <loop> \\ else: \\ > <block>
    while True: \\ > fuel -= 1 \\ > if fuel < 0: \\ >> break \\ > <loop>
    match <small>: \\ > case 0 | 1: \\ >> <block> \\ > case k if k > 2: \\ >> <block>
    if <bool> and <bool>: \\ > <return>"""
LISTED_BLOCKS = """for <$int> in <list>[:3]: \\ > <loop> ;; for <$int> in sorted(<set>): \\ > <loop>
    for <$int>, <$text> in <pairs>[:3]: \\ > <loop> ;; for <$record> in party[:]: \\ > <loop>
    for <$int>, <$int> in list(<dict>.items())[:3]: \\ > <loop>
    for <$int> in xs: \\ > fuel -= 1 \\ > if fuel < 0: \\ >> break \\ > <loop>"""
MISTAKES = """<$int> = PRIZES[<int>] ;; <$int> = 7 // <int> ;; <$int> = JUMPS[<int>]
    assert <test> ;; <$int> = <maybe> + 1 ;; <$float> = math.sqrt(<small>) % 9
    <$int> = (1, 2)[<small>]"""
SLOT = re.compile(r"<(\$?[a-z]+)>")


def templates(text):
    return [each.strip() for each in re.split(r";;|\n", text)]


class ScriptWriter:
    def __init__(self, seed, lists, finite):
        self.random = random.Random(seed)
        tables = [FLAT, FINITE_DRAWS] + [LISTED] * lists + [OTHER_DRAWS] * (not finite)
        self.expressions = {}
        for table in tables:
            for kind, text in table.items():
                self.expressions.setdefault(kind, []).extend(templates(text))
        self.statements = templates(FLAT_STATEMENTS) + templates(LISTED_STATEMENTS) * lists
        self.blocks = templates(FLAT_BLOCKS) + templates(LISTED_BLOCKS) * lists
        self.types = list(VARIABLES if lists else FLAT_TYPES)

    def variable(self, kind):
        return self.random.choice(VARIABLES[kind][0].split())

    def expression(self, kind, depth):
        if kind == "digit":
            return str(self.random.randint(0, 5))
        if kind.startswith("$"):
            return self.variable(kind[1:])
        if kind in VARIABLES and (depth <= 0 or self.random.random() < 0.25):
            return self.variable(kind)
        options = self.expressions[kind]
        if depth < -1:
            options = options[:1]
        return self.fill(self.random.choice(options), depth - 1)

    def fill(self, template, depth):
        # Python allows no `:=` in a comprehension's iterable, and in a lambda it binds a local.
        while True:
            text = SLOT.sub(lambda slot: self.expression(slot[1], depth), template)
            if ":=" not in text or not re.search(r"\b(for|lambda)\b", template):
                return text

    def see(self, kind, name):
        return f"seen = (seen * 31 + {VARIABLES[kind][2].replace('@', name)}) % 1000003"

    def block(self, count, depth, in_loop):
        lines = []
        for _ in range(count):
            dice = self.random.random()
            if dice < 0.01:
                lines += self.statement(self.random.choice(templates(MISTAKES)), depth, in_loop)
            elif in_loop and dice < 0.15:
                leave = self.random.choice(["break", "continue"])
                lines += self.statement(f"if <test>: \\ > {leave}", depth, in_loop)
            else:
                pool = self.blocks if depth > 0 and dice > 0.7 else self.statements
                lines += self.statement(self.random.choice(pool), depth, in_loop)
        return lines

    def statement(self, template, depth, in_loop):
        lines = []
        for line in template.split(" \\ "):
            text = line.lstrip("> ")
            indent = "    " * line[:len(line) - len(text)].count(">")
            if text in ("<block>", "<loop>"):
                count = self.random.randint(1, 3)
                inner = self.block(count, depth - 1, in_loop or text == "<loop>")
            elif text == "<see>":
                kind = self.random.choice([each for each in self.types if each in self.expressions])
                inner = ["value = " + self.expression(kind, 3), self.see(kind, "value")]
            elif text == "<return>":
                inner = ["return {'seen': seen, 'score': score, 'end': 'early'}"]
            else:
                inner = [self.fill(text, 2)]
            lines += [indent + each for each in inner]
        return lines

    def script(self, length):
        body = self.block(length, 2, False)
        used = [(kind, name) for kind in self.types for name in VARIABLES[kind][0].split()
                if kind == "int" or re.search(rf"\b{name}\b", "\n".join(body))]
        lines = ["seen = score = 0", "fuel = 5"]
        lines += [f"{name} = {self.fill(VARIABLES[kind][1], 0)}" for kind, name in used]
        lines += ["def bump(by):", "    nonlocal c", "    c = (c + by) % 11", "    return c"]
        lines += body + [self.see(kind, name) for kind, name in used if self.random.random() < 0.8]
        lines.append("return {'seen': seen, 'score': score, 'end': 'late'}")
        return HEAD + "\ndef game(size=3, rate=0.375):\n" + "".join(f"    {x}\n" for x in lines)


def random_script(seed, length=12, lists=True, finite=False):
    """A script of `length` statements that returns `seen`, `score` and an ending.

    Without `lists` it keeps to numbers, text, tuples and a list of fixed length. If `finite`, all
    its games can be listed.
    """
    return ScriptWriter(seed, lists, finite).script(length)
