"""The sweep's data sets, each with our models and the R code that they are held against."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

_FOLDS = 5
_PAIRS_PER_TABLE = 6
_TEST_ROWS = 2_000
_R_FAMILIES = {
    "gaussian": "gaussian",
    "binomial": "binomial",
    "poisson": "poisson",
    "quasipoisson": "quasipoisson",
    "gamma": "Gamma('log')",
    "negative_binomial": "nb()",
}


@dataclass(frozen=True)
class Case:
    group: str
    name: str
    rows: pd.DataFrame
    """Columns x, z, y and `fold`, which is -1 for a row that is never held out."""
    peers: dict[str, str]
    """R's predictions at `new` after training on `d`, by the name of our model that should match them."""
    family: str = "gaussian"


def _gam(terms: str, family: str = "gaussian", is_large: bool = False) -> str:
    call, method = ("bam", "discrete = TRUE") if is_large else ("gam", "method = 'REML'")
    return f"predict({call}(y ~ {terms}, {_R_FAMILIES[family]}, d, {method}), new, type = 'response')"


def _smooths(k: int, rows: int, family: str = "gaussian") -> dict[str, str]:
    """mgcv with `k` functions, or as many as the rows allow: alone, and beside the useless z."""
    smooth = f"s(x, bs = 'cr', k = min({k}, length(unique(d$x)), nrow(d) - %d))"
    useless = min(10, max(rows // 4, 3))
    is_large = rows * k > 100_000
    return {
        "alone": _gam(smooth % 0, family, is_large),
        "beside": _gam(f"{smooth % useless} + s(z, bs = 'cr', k = {useless})", family, is_large),
    }


_LEAST_SQUARES_PEERS = {
    "gcv": "predict(smooth.spline(d$x, d$y), new$x)$y",
    "mars": "predict(earth(y ~ x, d), new)",
}


def real_pairs(tables: Path) -> Iterator[Case]:
    """From each table a few pairs drawn at random; from a time series, each column on time."""
    for path in sorted(tables.glob("*.csv")):
        table, random = pd.read_csv(path), np.random.default_rng(0)
        pairs = list(itertools.permutations(table.columns[table.nunique() >= 8], 2))
        order = sorted(random.permutation(len(pairs)), key=lambda index: pairs[index][0] != "time")
        for x, y in (pairs[index] for index in order[:_PAIRS_PER_TABLE]):
            rows = table[[x, y]].dropna().set_axis(["x", "y"], axis=1)
            if y != "time" and len(rows) >= 10:
                rows = rows.assign(z=random.uniform(size=len(rows)), fold=random.permutation(len(rows)) % _FOLDS)
                peers = _smooths(100 if x == "time" else 20, len(rows)) | _LEAST_SQUARES_PEERS
                yield Case("real", f"{path.stem}-{x}-{y}", rows, peers)


def _predictors(n: int, random: np.random.Generator) -> pd.DataFrame:
    x, z = random.uniform(size=(2, n + _TEST_ROWS))
    return pd.DataFrame({"x": x, "z": z, "fold": np.repeat([-1, 0], [n, _TEST_ROWS])})


def _response(signal: pd.Series, family: str, random: np.random.Generator) -> np.ndarray:
    mean = np.exp(1 + signal)
    match family:
        case "gaussian":
            return random.normal(signal, 0.3)
        case "binomial":
            return random.binomial(1, expit(2 * signal))
        case "poisson":
            return random.poisson(mean)
        case "gamma":
            return random.gamma(3, mean / 3)
    return random.negative_binomial(3, 3 / (3 + mean))


def waves(n: int, count: int, family: str = "gaussian", seed: int = 0) -> Case:
    random = np.random.default_rng([n, count, seed])
    rows = _predictors(n, random)
    rows["y"] = _response(np.sin(2 * np.pi * count * rows["x"]), family, random)
    peers = _smooths(15 + 5 * count, n, family) | (_LEAST_SQUARES_PEERS if family == "gaussian" else {})
    group = "waves" if family == "gaussian" else family
    return Case(group, f"{family}-{n}-rows-{count}-waves-{seed}", rows, peers, family)


def cycle(n: int, count: int, family: str) -> Case:
    random = np.random.default_rng([n, count])
    rows = _predictors(n, random)
    rows["y"] = _response(np.exp(np.sin(2 * np.pi * count * rows["x"])) - 1.3, family, random)
    peer = _gam(f"s(x, bs = 'cc', k = {15 + 8 * count})", family).replace("method", "knots = list(x = 0:1), method")
    return Case("cycles", f"cycle-{family}-{n}-rows-{count}-waves", rows, {"cyclic": peer}, family)


_SURFACES = {
    "plane": lambda x, z: x - z,
    "additive": lambda x, z: np.sin(6 * x) + z**2,
    "saddle": lambda x, z: 6 * (x - 0.5) * (z - 0.5),
    "hill": lambda x, z: 2 * np.exp(-((x - 0.4) ** 2 + (z - 0.6) ** 2) / 0.04),
    "ridge": lambda x, z: np.sin(6 * (x + z)),
    "one-way": lambda x, z: np.sin(25 * x) * (2 * z - 1),
    "egg-box": lambda x, z: np.sin(22 * x) * np.sin(22 * z),
}


def surface(n: int, shape: str, family: str) -> Case:
    random = np.random.default_rng(n)
    rows = _predictors(n, random)
    rows["y"] = _response(_SURFACES[shape](rows["x"], rows["z"]), family, random)
    k = {"one-way": "c(18, 5)", "egg-box": "13"}.get(shape, "8")
    return Case("surfaces", f"{shape}-{family}-{n}-rows", rows, {"surface": _gam(f"te(x, z, k = {k})", family)}, family)


def simulations() -> Iterator[Case]:
    for n, count in itertools.product((6, 10, 20, 50, 100, 300, 1_000, 10_000, 100_000), (1, 3, 10, 30, 100)):
        if n >= 6 * count:
            yield from (waves(n, count, seed=seed) for seed in range(5 if n <= 100 else 1))
    for family in list(_R_FAMILIES)[1:]:
        yield from (waves(n, count, family) for n, count in ((60, 1), (200, 1), (200, 3), (1_000, 10), (3_000, 30)))
    for family in ("gaussian", "binomial", "poisson"):
        yield from (cycle(n, count, family) for n, count in ((50, 1), (300, 1), (300, 3), (2_000, 12)))
        yield from (surface(n, shape, family) for n in (250, 1_000) for shape in _SURFACES)


def share_for_tests() -> Iterator[Case]:
    """The few simulations that the tests repeat."""
    yield from (waves(n, count) for n, count in ((20, 1), (100, 3), (300, 10), (300, 30)))
    for family in list(_R_FAMILIES)[1:]:
        yield waves(1_000, 10, family)
    for family in ("gaussian", "binomial", "poisson"):
        yield from (cycle(300, 3, family), surface(250, "hill", family), surface(250, "one-way", family))
