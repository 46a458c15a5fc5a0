"""Seeded data with a known truth. Each table says in `attrs["source"]` that it is simulated."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from ..base.arrays import Floats, Integers
from ..base.limits import number_between, one_of, whole_number

_MAX_ROWS = 10_000_000

CURVES: dict[str, Callable[[Floats], Floats]] = {
    "wave": lambda x: np.sin(2 * np.pi * x),
    "line": lambda x: 2 * x - 1,
    "bump": lambda x: 2 * np.exp(-(((x - 0.6) / 0.1) ** 2)) + x - 1,
    "kink": lambda x: 4 * np.abs(x - 0.4) - 1,
    "step": lambda x: np.where(x < 0.5, -0.8, 0.8),
    "chirp": lambda x: np.sin(6 * np.pi * x**2),
}
"""True mean functions on x from 0 to 1."""


def _on_circle(angle: Floats) -> Floats:
    return np.array([np.cos(angle), np.sin(angle)])


SHAPES: dict[str, Callable[[Integers, Floats, int], Floats]] = {
    "moons": lambda group, t, _: (1 - 2 * (group % 2)) * _on_circle(np.pi * t) + np.array([group, group % 2 / 2]),
    "circles": lambda group, t, _: (0.5 + 0.7 * group) * _on_circle(2 * np.pi * t),
    "blobs": lambda group, t, classes: 0.6 * _on_circle(2 * np.pi * group / classes + 0.5),
    "spirals": lambda group, t, classes: (0.3 + 1.7 * t) * _on_circle(2 * np.pi * (0.8 * t + group / classes)),
}
"""The centre line of each class, at positions t from 0 to 1."""


def _generator(n: int, noise: float, seed: int) -> np.random.Generator:
    whole_number("n", n, 1, _MAX_ROWS)
    number_between("noise", noise, 0, 1e6)
    return np.random.default_rng(whole_number("seed", seed, 0, 2**63))


def simulated_curve(truth: str = "wave", n: int = 100, noise: float = 0.3, seed: int = 0) -> pd.DataFrame:
    """Simulated: `x` uniform from 0 to 1, `truth` one of `CURVES` there, and `y` the truth plus normal noise."""
    one_of("truth", truth, CURVES)
    generator = _generator(n, noise, seed)
    x = generator.random(int(n))
    mean = CURVES[truth](x)
    table = pd.DataFrame({"x": x, "y": generator.normal(mean, noise), "truth": mean})
    table.attrs["source"] = f"simulated: {truth}, noise {noise:g}, seed {seed}"
    return table


def simulated_classes(
    shape: str = "moons",
    n: int = 200,
    noise: float = 0.25,
    seed: int = 0,
    classes: int = 2,
    minority: float | None = None,
    irrelevant: int = 0,
) -> pd.DataFrame:
    """Simulated: `x1` and `x2` scattered about one of `SHAPES`, and `group`, from A, B, …

    `minority` is the last class's share of the rows. `irrelevant` adds columns noise1, … of standard normal noise.
    """
    one_of("shape", shape, SHAPES)
    generator, classes = _generator(n, noise, seed), whole_number("classes", classes, 2, 12)
    last = 1 / classes if minority is None else number_between("minority", minority, 0, 1, ends=False)
    bounds = np.linspace(0, 1 - last, classes)[1:]
    group = generator.permutation(np.searchsorted(bounds, (np.arange(int(n)) + 0.5) / n))
    x1, x2 = generator.normal(SHAPES[shape](group, generator.random(len(group)), classes), noise)
    extra = generator.normal(size=(whole_number("irrelevant", irrelevant, 0, 200), len(group)))
    labels = pd.Categorical.from_codes(group, list("ABCDEFGHIJKL"[:classes]))
    table = pd.DataFrame({"x1": x1, "x2": x2, **{f"noise{i}": v for i, v in enumerate(extra, 1)}, "group": labels})
    table.attrs["source"] = f"simulated: {shape}, noise {noise:g}, seed {seed}"
    return table
