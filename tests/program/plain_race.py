"""Every rule of a race once more, as directly as the manual states it, sharing no code."""
import math
from fractions import Fraction
from types import SimpleNamespace

import numpy as np

DEFAULTS = dict(speed=10, boost=0.1, penalty=0.2, key_step=0.2, side_acceleration=10, side_time=2,
                range_km=400, car=10, ball_radius=10, screen_width=1000, screen_height=800,
                metres_per_pixel=0.3, reaction=0.2, keys_per_second=8, key_energy=0.05, slip=0,
                driver="passive")


def after_script(keys):
    """x, y, vx and vy in fractions, by steps of 1/4 s, within which no push begins or ends."""
    c = {k: Fraction(str(v)) for k, v in (DEFAULTS | keys).items() if isinstance(v, (int, float))}
    script, step = keys["keys"], Fraction(1, 4)
    x = y = vx = push = now = until = Fraction(0)
    vy = c["speed"]
    for press in range(script["presses"]):
        while now < press * Fraction(script["every"]):
            gain = push * step if now < until else 0
            x, y, vx, now = x + (vx + gain / 2) * step, y + vy * step, vx + gain, now + step
        key = script["cycle"][press % len(script["cycle"])]
        vy *= 1 + c["key_step"] * {"up": 1, "down": -1}.get(key, 0)
        if key in ("left", "right"):
            push, until = c["side_acceleration"] * (-1) ** (key == "left"), now + c["side_time"]
    return {"x": x, "y": y, "vx": vx, "vy": vy}


class PlainRace:
    """`keys` are those of [model]. The expressions of its phases must be Python as well."""

    def __init__(self, keys):
        self.c = c = SimpleNamespace(**(DEFAULTS | keys))
        self.horizon = c.screen_height - c.ball_radius - c.car
        self.contact = c.car / 2 + c.ball_radius
        low, self.critical_speed = 0, 1e5
        while self.critical_speed - low > 1e-6:
            middle = (low + self.critical_speed) / 2
            if self.misses(middle, self.horizon - middle * c.reaction, 0, 200, moments=20001):
                low = middle
            else:
                self.critical_speed = middle

    def shift(self, time):
        coasting = np.maximum(time - self.c.side_time, 0)
        return self.c.side_acceleration * (time ** 2 - coasting ** 2) / 2

    def misses(self, speed, ahead, offset, brakes, moments=401):
        """Looks at many moments after steering for one at which the square overlaps the disc."""
        c, last = self.c, 0.1
        while offset + self.shift(last) <= self.contact:
            last *= 1.3
        time = np.linspace(0, last, moments)
        pressed = np.minimum(np.floor(time * c.keys_per_second), brakes)
        kept = (1 - c.key_step) ** pressed
        road = speed * ((1 - kept) / c.key_step / c.keys_per_second
                        + kept * (time - pressed / c.keys_per_second))
        aside = np.maximum(offset + self.shift(time) - c.car / 2, 0)
        return np.hypot(aside, np.maximum(ahead - road, 0)).min() > c.ball_radius

    def meet(self, speed, spacing, is_energy, offset, slips):
        """Whether the ball is touched, the road before steering or None, and the brakes."""
        c, in_path = self.c, offset <= self.contact
        ahead = min(spacing, self.horizon) - speed * c.reaction
        unseen = offset + c.ball_radius > c.screen_width / 2
        if c.driver == "passive" or slips or unseen or ahead <= 0 or in_path == is_energy:
            return in_path, None, 0
        if is_energy:
            return offset - self.shift(ahead / speed) <= self.contact, spacing - ahead, 0
        if not self.misses(speed, ahead, offset, 200):
            return True, spacing - ahead, 0
        return False, spacing - ahead, next(
            brakes for brakes in range(201) if self.misses(speed, ahead, offset, brakes))

    def play(self, draw):
        """One race's figures. `draw(chance of energy, spread)` gives (is_energy, offset, slips)."""
        c = self.c
        car = SimpleNamespace(speed=c.speed, balls=0, km=0, time=0, obstacles=0, presses=0, tank=1)
        legs, speeds, warm_up = [], [c.speed], None

        def drive(road):
            km = min(road * c.metres_per_pixel / 1000, max(car.tank, 0) * c.range_km)
            legs.append((km * 1000 / c.metres_per_pixel / car.speed, car.speed, warm_up is None))
            car.tank = car.tank - km / c.range_km if km < car.tank * c.range_km else 0
            car.km, car.time = car.km + km, car.time + legs[-1][0]
            return car.tank > 0

        def pass_ball(read):
            energy, spacing = read("energy"), read("spacing")
            is_energy, offset, slips = draw(energy / (energy + read("obstacle")), read("spread"))
            touched, before, brakes = self.meet(car.speed, spacing, is_energy, offset, slips)
            gaps = [car.speed * (1 - c.key_step) ** n / c.keys_per_second for n in range(brakes)]
            if before is not None:
                if not drive(before):
                    return False
                car.presses += 1
            for gap in gaps:
                if not drive(gap):
                    return False
                car.presses, car.tank = car.presses + 1, car.tank - c.key_energy
                car.speed *= 1 - c.key_step
            if not drive(spacing - (before or 0) - sum(gaps)):
                return False
            car.balls, car.obstacles = car.balls + 1, car.obstacles + (touched and not is_energy)
            car.speed *= 1 if not touched else 1 + c.boost if is_energy else 1 - c.penalty
            speeds.append(car.speed)
            return True

        for phase in c.phase:
            def read(key):
                return eval(str(phase.get(key, 0)), {}, vars(car))
            while car.tank > 0 and pass_ball(read) and not read("until"):
                pass
            warm_up = warm_up or car.time

        swung = [(t, math.log(v)) for t, v, first in legs if t and (len(c.phase) == 1 or not first)]
        total = sum(t for t, _ in swung)
        centre = sum(t * log / total for t, log in swung)
        return {"mean": car.time, "mean_balls": car.balls, "mean_km": car.km,
                "mean_obstacles": car.obstacles, "mean_presses": car.presses, "warm_up": warm_up,
                "end_energy": car.tank <= 0, "top_speed": max(speeds),
                "too_fast": max(speeds) > self.critical_speed,
                "average_speed": car.km * 1000 / c.metres_per_pixel / car.time,
                "in_band": sum(t for t, v, _ in legs if c.band[0] <= v <= c.band[1]) / car.time,
                "swing": math.sqrt(sum(t * (log - centre) ** 2 / total for t, log in swung))}

    def sample(self, random):
        return self.play(lambda chance, spread: (
            random.random() < chance, random.uniform(0, spread), random.random() < self.c.slip))

    def every_race(self):
        """Yields (chance, figures) for each order of the balls, all of them dead ahead."""
        beginnings = [[]]
        while beginnings:
            kinds, chances = beginnings.pop(), []

            def draw(chance, _):
                if len(chances) == len(kinds):
                    beginnings.extend([kinds + [False]] if 0 < chance < 1 else [])
                    kinds.append(chance > 0)
                is_energy = kinds[len(chances)]
                chances.append(chance if is_energy else 1 - chance)
                return is_energy, 0, False
            figures = self.play(draw)
            yield math.prod(chances), figures
