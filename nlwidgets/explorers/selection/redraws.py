"""The simulation behind `BiasVarianceExplorer`."""

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import Any

import numpy as np

from ...base.arrays import Floats
from ...base.errors import InputError
from ...compute.model import Model
from ...compute.outcome import means
from ...compute.sample import read_sample

SAMPLES = 100
GRID = np.linspace(0, 1, 101)


class Redraws:
    """Models of one predictor, each fitted to the same `SAMPLES` samples: the truth plus fresh normal noise.

    `fits` is models × samples × `GRID`. `bias_squared`, `variance` and `total` are means over the grid.
    """

    def __init__(self, models: Sequence[Model[Any]], truth: Callable[[Floats], Floats], n: int, noise: float) -> None:
        (name,), x = models[0].predictors, np.linspace(0, 1, n)
        self.truth, self.noise = _evaluate(truth, GRID), noise
        self.y = np.random.default_rng(0).normal(_evaluate(truth, x), noise, (SAMPLES, n))
        self.samples = [read_sample({name: x}, [name], y, "gaussian") for y in self.y]
        families = [list(family) for _, family in groupby(models, key=lambda model: model.sharing_key())]
        outcomes = [
            np.concatenate([family[0].outcomes(family, sample, {name: GRID}) for family in families])
            for sample in self.samples
        ]
        self.fits = means(np.stack(outcomes, axis=1))
        self.average = self.fits.mean(axis=1)
        self.bias_squared = np.square(self.average - self.truth).mean(axis=1)
        self.variance = self.fits.var(axis=1).mean(axis=1)
        self.total = self.bias_squared + self.variance + noise**2


def _evaluate(truth: Callable[[Floats], Floats], x: Floats) -> Floats:
    with np.errstate(all="ignore"):
        values = np.asarray(truth(x.copy()), dtype=float)
    if values.shape not in ((), x.shape) or not np.isfinite(values).all():
        raise InputError("truth does not give one finite number for each x from 0 to 1. Try lambda x: np.sin(6 * x).")
    return np.broadcast_to(values, x.shape)
