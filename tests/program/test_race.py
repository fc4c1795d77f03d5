"""Races with random constants against a plain implementation."""
import math
from random import Random

import numpy as np
import pytest

from plain_race import PlainRace, after_script
from random_models import results


def random_course(random, spread):
    constants = {"boost": 0.17, "penalty": 0.31, "key_step": 0.12, "side_acceleration": 17,
                 "side_time": 0.75, "car": 16, "ball_radius": 7, "screen_width": 70,
                 "screen_height": 640, "metres_per_pixel": 0.35, "reaction": 0.33,
                 "keys_per_second": 6, "key_energy": 0.11, "range_km": 1.63}
    phases = [{"until": random.choice(["balls == 2", "speed >= 550 or km > 0.4", "time > 2.2"]),
               "spacing": 430, "spread": spread, "energy": 4, "obstacle": random.randint(0, 1)},
              {"until": "balls >= 9", "spacing": random.choice([810, "300 + speed"]),
               "spread": spread, "energy": "max(0.1, 3 - speed / 400)", "obstacle": 1}]
    return {"kind": "race", "speed": random.randint(250, 650), "band": [300.5, 520.5],
            "phase": phases[random.random() < 0.3:],
            **{key: value for key, value in constants.items() if random.random() < 0.5}}


@pytest.mark.parametrize("seed", range(8))
def test_a_key_script_matches_small_steps_in_fractions(oddsmith, write, seed):
    random = Random(seed)
    keys = {"kind": "race", "speed": 7.3, "key_step": 0.15, "side_acceleration": 3.7,
            "side_time": random.choice([0.25, 1.5, 4]),
            "keys": {"cycle": random.choices(["left", "right", "up", "down"], k=5),
                     "every": random.choice([0.25, 0.75, 3]), "presses": random.randint(1, 60)}}
    found = results(oddsmith, write, model=keys)
    for name, value in after_script(keys).items():
        assert found[name] == pytest.approx(float(value), rel=1e-13, abs=1e-12)


@pytest.mark.parametrize("seed", range(12))
def test_exact_answers_match_every_order_of_the_balls(oddsmith, write, seed):
    keys = random_course(Random(seed), spread=0)
    plain = PlainRace(keys)
    races = sorted(plain.every_race(), key=lambda race: race[1]["mean"])
    chances, times = np.array([(chance, race["mean"]) for chance, race in races]).T
    expected = {name: sum(chance * race[name] for chance, race in races) for name in races[0][1]}
    expected |= {"sd": math.sqrt(chances @ (times - expected["mean"]) ** 2), "min": times[0],
                 "max": times[-1], "p90": times[np.argmax(chances.cumsum() >= 0.9)],
                 "within_12": chances[times <= 12].sum()}
    found = results(oddsmith, write, model=keys,
                    analysis={"metrics": [*expected, "critical_speed"]})
    assert {name: found[name] for name in expected} == pytest.approx(expected, rel=1e-9, abs=1e-8)
    assert found["critical_speed"] == pytest.approx(plain.critical_speed, rel=1e-6)


@pytest.mark.parametrize("seed", range(8))
def test_simulated_races_match_plain_ones(oddsmith, write, seed):
    random = Random(seed)
    keys = random_course(random, spread=random.choice([12, 25, 45]))
    keys |= {"driver": "skilled", "slip": random.choice([0, 0.2])} if seed % 4 else {}
    plain = PlainRace(keys)
    races = [plain.sample(random) for _ in range(600)]
    found = results(oddsmith, write, model=keys, analysis={"metrics": list(races[0])})
    for name in races[0]:
        error = found[f"sim_{name}_se"] * math.sqrt(found["sim_games"] / len(races))
        assert np.mean([race[name] for race in races]) == pytest.approx(
            found[f"sim_{name}"], abs=4.5 * error + 1e-9), name
