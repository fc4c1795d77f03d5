"""Every rule of a board once more, as directly as the manual states it, sharing no code."""
from collections import defaultdict
from functools import lru_cache


class PlainBoard:
    """A token is (cell, turns to wait, whether a jump is due). `keys` are those of [model]."""

    def __init__(self, keys):
        self.keys = keys
        self.goal, self.start = keys["cells"], keys.get("start", 0)
        self.jumps, self.waits = dict(keys.get("jumps", [])), dict(keys.get("wait", []))
        weights = keys["die"]["weights"]
        self.die = [(face, w / sum(weights)) for face, w in zip(keys["die"]["faces"], weights) if w]
        self.turn = lru_cache(maxsize=None)(self.turn)

    def landing(self, cell, pips):
        if cell == self.start and pips not in self.keys.get("enter_on", [pips]):
            return None
        to, overshoot = max(cell + pips, 0), self.keys["overshoot"]
        if to == cell or (to > self.goal and overshoot == "stay"):
            return None
        while to > self.goal:
            to = {"win": self.goal, "bounce": abs(2 * self.goal - to),
                  "wrap": to - self.goal}[overshoot]
        return to

    def after_jumps(self, cell):
        cell = self.jumps.get(cell, cell)
        while self.keys.get("chain_jumps") and cell in self.jumps:
            cell = self.jumps[cell]
        return cell

    def arrive(self, tokens, seat, cell, due=False):
        """The tokens after an arrival, and whether that ends the turn."""
        captures = self.keys.get("capture") and cell != self.start
        moved = [(self.start, 0, False) if captures and token[0] == cell else token
                 for token in tokens]
        moved[seat] = (cell, self.waits.get(cell, 0), due)
        return tuple(moved), cell == self.goal or cell in self.waits

    def rolls(self, tokens, seat, streak):
        """Yields (tokens, rolls made, chance) for the rest of a turn."""
        bust = self.keys.get("bust")
        for pips, chance in self.die:
            again = pips in self.keys.get("roll_again_on", [])
            cell = self.landing(tokens[seat][0], pips)
            if again and bust and streak + 1 == bust["after"]:
                after, over = self.arrive(tokens, seat, bust["to"])[0], True
            elif cell is None:
                after, over = tokens, False
            elif self.keys.get("jump_timing") == "next_turn":
                after, over = self.arrive(tokens, seat, cell, cell in self.jumps)
            else:
                after, over = self.arrive(tokens, seat, self.after_jumps(cell))
            if over or not again:
                yield after, 1, chance
            elif chance ** streak > 1e-20:
                for last, count, later in self.rolls(after, seat, streak + 1):
                    yield last, count + 1, chance * later

    def turn(self, tokens, seat):
        cell, waiting, due = tokens[seat]
        if waiting:
            return [(tokens[:seat] + ((cell, waiting - 1, due),) + tokens[seat + 1:], 0, 1.0)]
        if due:
            tokens, over = self.arrive(tokens, seat, self.after_jumps(cell))
            if over:
                return [(tokens, 0, 1.0)]
        return list(self.rolls(tokens, seat, 0))

    def play(self, rounds):
        """The chance of ending in each round and of each seat's win, and the mean of the rolls."""
        seats = self.keys["players"]
        going = {((self.start, 0, False),) * seats: 1.0}
        pmf, win, rolls = [0.0] * (rounds + 1), [0.0] * seats, 0.0
        for number in range(1, rounds + 1):
            for seat in range(seats):
                before, going = going, defaultdict(float)
                for tokens, share in before.items():
                    for after, count, chance in self.turn(tokens, seat):
                        rolls += share * chance * count
                        if after[seat][0] == self.goal:
                            pmf[number] += share * chance
                            win[seat] += share * chance
                        else:
                            going[after] += share * chance
            if number >= 30 and sum(going.values()) < 1e-15:
                break
        return pmf, win, rolls

    def sample(self, random, rounds):
        """One game's rounds, rolls and winning seat from 0, or None if it lasts over `rounds`."""
        tokens, rolls = ((self.start, 0, False),) * self.keys["players"], 0
        for number in range(1, rounds + 1):
            for seat in range(len(tokens)):
                turns = self.turn(tokens, seat)
                tokens, count, _ = random.choices(turns, [chance for *_, chance in turns])[0]
                rolls += count
                if tokens[seat][0] == self.goal:
                    return number, rolls, seat
        return None

    def roll_counts(self, most):
        """The chance of ending after each number of rolls of all seats, up to `most`."""
        seats, pmf = self.keys["players"], [0.0] * (most + 1)
        going, seat = {(((self.start, 0, False),) * seats, 0): 1.0}, 0
        while going:
            before, going = going, defaultdict(float)
            for (tokens, rolled), share in before.items():
                for after, count, chance in self.turn(tokens, seat):
                    if rolled + count > most:
                        continue
                    if after[seat][0] == self.goal:
                        pmf[rolled + count] += share * chance
                    else:
                        going[after, rolled + count] += share * chance
            seat = (seat + 1) % seats
        return pmf
