"""How a response varies about its mean: a link, a variance, a deviance and a scale.

To add a family, subclass `Family` and list it in `FAMILIES`. No other file asks which family it has.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import ClassVar, Self, TypeAlias

import numpy as np
from scipy import special

from ..base.arrays import Flags, Floats

Scorer: TypeAlias = Callable[[Floats], tuple[float, Floats, Floats]]
"""From the linear predictor to the deviance, and each row's score and information (its working weight)."""
Weights: TypeAlias = Floats | float

_LARGEST_EXPONENT = 300
_THETA_RANGE = 1e-6, 1e8
_OVERDISPERSED = 1.25


@dataclass(frozen=True)
class Link:
    """The scale on which terms add up. `slope` is that of the mean in the linear predictor."""

    name: str
    of: Callable[[Floats], Floats]
    inverse: Callable[[Floats], Floats]
    slope: Callable[[Floats], Floats]
    ratio: str = ""
    """What the exponential of a difference is called, where it means something."""


def _log(mean: Floats) -> Floats:
    with np.errstate(divide="ignore"):
        return np.log(mean)


def _exp(eta: Floats) -> Floats:
    return np.exp(np.minimum(eta, _LARGEST_EXPONENT))


IDENTITY = Link("", np.asarray, np.asarray, np.ones_like)
LOG = Link("log", _log, _exp, _exp, "ratio")
LOGIT = Link("logit", special.logit, special.expit, lambda eta: special.expit(eta) * special.expit(-eta), "odds ratio")


@dataclass(frozen=True)
class Family(ABC):
    name: ClassVar[str]
    link: ClassVar[Link] = LOG
    needs: ClassVar[str] = "numbers"
    """The responses that it `allows`, in words."""
    has_scale: ClassVar[bool] = False
    """Whether the variance has a factor to estimate, which calls for t and F in place of z and χ²."""
    is_canonical: ClassVar[bool] = True
    is_least_squares: ClassVar[bool] = False
    takes_classes: ClassVar[bool] = False
    own_parameters: ClassVar[int] = 0
    """How many parameters of its own AIC counts."""

    @abstractmethod
    def allows(self, y: Floats) -> Flags: ...

    @abstractmethod
    def variance(self, mean: Floats) -> Floats:
        """That of a row with a weight and a scale of 1."""

    @abstractmethod
    def deviances(self, y: Floats, mean: Floats) -> Floats:
        """Each row's share of the deviance, before its weight."""

    @abstractmethod
    def log_likelihood(self, y: Floats, mean: Floats, weights: Floats, deviance: float) -> float: ...

    @abstractmethod
    def quantile(self, z: float, mean: Floats, scale: Floats) -> Floats:
        """The response that is as far into its tail as `z` is in the normal's, if its variance has this scale."""

    def start(self, y: Floats) -> Floats:
        """Means near `y` that the link can take. Off the canonical link, a step from far below would overshoot."""
        return y + 0.1 * (y[y > 0].min() if self.is_canonical else y.mean())

    def curvature(self, y: Floats, mean: Floats) -> Weights:
        """Each row's observed information over the expected, which under a canonical link is 1."""
        return 1.0

    def refitted(self, y: Floats, mean: Floats, weights: Weights, df: float = 0) -> Self:
        """The family with its own parameters estimated at these means. As REML does, it allows for the `df` spent."""
        return self

    def held(self) -> Self:
        """The family with its own parameters no longer open to `refitted`."""
        return self

    def observable(self, values: Floats, weights: Weights) -> Floats:
        """The nearest values that a new response could take."""
        return values

    def notes(self, y: Floats, pearson: Callable[[], float], residual_df: float) -> list[str]:
        """Doubts about a fit. `pearson` gives its sum of squared Pearson residuals."""
        return []

    def figures(self) -> dict[str, float]:
        """Its own parameters, by name."""
        return {}

    def scorer(self, y: Floats, weights: Floats | None) -> Scorer:
        def score(eta: Floats) -> tuple[float, Floats, Floats]:
            eta = np.maximum(eta, -_LARGEST_EXPONENT)
            mean, slope = self.link.inverse(eta), self.link.slope(eta)
            gain = slope / self.variance(mean) * (1 if weights is None else weights)
            deviances = self.deviances(y, mean)
            return float(deviances.sum() if weights is None else weights @ deviances), gain * (y - mean), gain * slope

        return score


class Gaussian(Family):
    name, link, has_scale, is_least_squares, own_parameters = "gaussian", IDENTITY, True, True, 1

    def allows(self, y: Floats) -> Flags:
        return np.isfinite(y)

    def variance(self, mean: Floats) -> Floats:
        return np.ones_like(mean)

    def deviances(self, y: Floats, mean: Floats) -> Floats:
        return np.square(y - mean)

    def log_likelihood(self, y: Floats, mean: Floats, weights: Floats, deviance: float) -> float:
        n = len(y)
        return float(np.log(weights).sum() - n * (np.log(2 * np.pi * deviance / n) + 1)) / 2 if deviance else np.inf

    def quantile(self, z: float, mean: Floats, scale: Floats) -> Floats:
        return mean + z * np.sqrt(scale)

    def start(self, y: Floats) -> Floats:
        return y

    def scorer(self, y: Floats, weights: Floats | None) -> Scorer:
        information = np.ones(len(y)) if weights is None else weights
        return lambda eta: (float(information @ np.square(y - eta)), information * (y - eta), information)


class Binomial(Family):
    """The second of two classes, or a proportion whose weight is its number of trials."""

    name, link, needs = "binomial", LOGIT, "two classes, or proportions from 0 to 1 with the trials as weights"
    takes_classes = True

    def allows(self, y: Floats) -> Flags:
        return (y >= 0) & (y <= 1)

    def variance(self, mean: Floats) -> Floats:
        return mean * (1 - mean)

    def deviances(self, y: Floats, mean: Floats) -> Floats:
        least = np.finfo(float).eps
        return 2 * (special.rel_entr(y, np.maximum(mean, least)) + special.rel_entr(1 - y, np.maximum(1 - mean, least)))

    def log_likelihood(self, y: Floats, mean: Floats, weights: Floats, deviance: float) -> float:
        hits = weights * y
        ways = -np.log1p(weights) - special.betaln(hits + 1, weights - hits + 1)
        return float((ways - weights * (special.entr(y) + special.entr(1 - y))).sum() - deviance / 2)

    def quantile(self, z: float, mean: Floats, scale: Floats) -> Floats:
        from scipy.stats import binom  # Slow to import, and only prediction intervals need it.

        trials = np.maximum(np.round(1 / scale), 1)
        return binom.ppf(special.ndtr(z), trials, mean) / trials

    def start(self, y: Floats) -> Floats:
        return (y + 0.5) / 2

    def observable(self, values: Floats, weights: Weights) -> Floats:
        trials = np.maximum(np.round(weights), 1)
        return np.round(values * trials) / trials

    def notes(self, y: Floats, pearson: Callable[[], float], residual_df: float) -> list[str]:
        if not ((y > 0) & (y < 1)).any():
            return []
        return _overdispersion(pearson(), residual_df, "binomial", "Give errors='robust'.")

    def scorer(self, y: Floats, weights: Floats | None) -> Scorer:
        """From one exponential, the odds against the nearer of 0 and 1, so that no digit is lost beside either."""
        side, shortfall = np.where(y > 0.5, 1.0, -1.0), np.minimum(y, 1 - y)
        entropy = special.entr(y) + special.entr(1 - y) if shortfall.any() else None

        def score(eta: Floats) -> tuple[float, Floats, Floats]:
            toward = side * eta
            odds_against = _exp(-toward)
            halves, hit = np.log1p(odds_against), 1 / (1 + odds_against)
            miss = np.multiply(odds_against, hit, out=odds_against)
            information = np.multiply(hit, miss, out=hit)
            if entropy is not None:
                halves, miss = halves + shortfall * toward - entropy, miss - shortfall
            if weights is not None:
                halves, miss, information = halves * weights, miss * weights, information * weights
            return 2 * float(halves.sum()), np.multiply(miss, side, out=miss), information

        return score


class Poisson(Family):
    name, needs = "poisson", "counts, of 0 or more"

    def allows(self, y: Floats) -> Flags:
        return y >= 0

    def variance(self, mean: Floats) -> Floats:
        return mean

    def deviances(self, y: Floats, mean: Floats) -> Floats:
        return 2 * (y * _log_ratio(y, mean) - (y - mean))

    def log_likelihood(self, y: Floats, mean: Floats, weights: Floats, deviance: float) -> float:
        return float(weights @ _poisson_at_own_mean(y)) - deviance / 2

    def quantile(self, z: float, mean: Floats, scale: Floats) -> Floats:
        return _count_quantile(z, mean, scale * self.variance(mean))

    def observable(self, values: Floats, weights: Weights) -> Floats:
        return np.where(weights == 1, np.round(values), values)

    def notes(self, y: Floats, pearson: Callable[[], float], residual_df: float) -> list[str]:
        remedy = "Use family='quasipoisson' or 'negative_binomial'."
        return _fractions(y) + _overdispersion(pearson(), residual_df, "Poisson", remedy)


class QuasiPoisson(Poisson):
    name, needs, has_scale = "quasipoisson", "numbers of 0 or more", True

    def log_likelihood(self, y: Floats, mean: Floats, weights: Floats, deviance: float) -> float:
        return np.nan

    def observable(self, values: Floats, weights: Weights) -> Floats:
        return values

    def notes(self, y: Floats, pearson: Callable[[], float], residual_df: float) -> list[str]:
        return []


class Gamma(Family):
    name, needs, has_scale, is_canonical, own_parameters = "gamma", "numbers above 0", True, False, 1

    def allows(self, y: Floats) -> Flags:
        return y > 0

    def variance(self, mean: Floats) -> Floats:
        return np.square(mean)

    def curvature(self, y: Floats, mean: Floats) -> Weights:
        return y / mean

    def deviances(self, y: Floats, mean: Floats) -> Floats:
        return 2 * ((y - mean) / mean - _log_ratio(y, mean))

    def log_likelihood(self, y: Floats, mean: Floats, weights: Floats, deviance: float) -> float:
        if deviance <= 0:
            return np.inf
        shape = weights.sum() / deviance  # As R's, which is near the most likely shape.
        return float(weights @ (np.log(shape / y) + _poisson_at_own_mean(np.array(shape))) - shape * deviance / 2)

    def quantile(self, z: float, mean: Floats, scale: Floats) -> Floats:
        return mean * scale * special.gammaincinv(1 / scale, special.ndtr(z))


@dataclass(frozen=True)
class NegativeBinomial(Poisson):
    """Counts with the variance mean + mean² / theta."""

    theta: float = 1.0
    """It starts low: from a high one, a smooth would follow the noise and leave none to lower it."""
    is_held: bool = False

    name, is_canonical, own_parameters = "negative_binomial", False, 1

    def variance(self, mean: Floats) -> Floats:
        return mean + np.square(mean) / self.theta

    def curvature(self, y: Floats, mean: Floats) -> Weights:
        return (y + self.theta) / (mean + self.theta)

    def deviances(self, y: Floats, mean: Floats) -> Floats:
        theta = self.theta
        # Of two equal forms, each keeps its digits on one side of theta.
        small = y * _log_ratio(y, mean) - (y + theta) * _log_ratio(y + theta, mean + theta, y - mean)
        cross = _log_ratio(y * (mean + theta), mean * (y + theta), theta * (y - mean))
        return 2 * np.where(y < theta, small, y * cross - theta * _log_ratio(y + theta, mean + theta, y - mean))

    def log_likelihood(self, y: Floats, mean: Floats, weights: Floats, deviance: float) -> float:
        theta = np.array(self.theta)
        own = _poisson_at_own_mean(y) + _poisson_at_own_mean(theta) - _poisson_at_own_mean(y + theta)
        return float(weights @ (own - np.log1p(y / theta))) - deviance / 2

    def refitted(self, y: Floats, mean: Floats, weights: Weights, df: float = 0) -> Self:
        from scipy.optimize import brentq

        if self.is_held:
            return self

        def slope(log_theta: float) -> float:
            theta = np.exp(log_theta)
            gap = _digamma_less_log(y + theta) - _digamma_less_log(np.array(theta))
            rows = gap + _log_ratio(y + theta, mean + theta, y - mean) - (y - mean) / (mean + theta)
            return float(np.sum(weights * rows) - df / 2 * np.mean(mean / (mean + theta)) / theta)

        low, high = np.log(_THETA_RANGE)
        if slope(high) >= 0 or slope(low) <= 0:
            return replace(self, theta=_THETA_RANGE[slope(high) >= 0])
        return replace(self, theta=float(np.exp(brentq(slope, low, high, xtol=1e-12))))

    def held(self) -> Self:
        return replace(self, is_held=True)

    def notes(self, y: Floats, pearson: Callable[[], float], residual_df: float) -> list[str]:
        if self.theta < _THETA_RANGE[1]:
            return _fractions(y)
        return [*_fractions(y), "The counts vary no more than Poisson counts do, so theta has no finite estimate."]

    def figures(self) -> dict[str, float]:
        return {"theta": self.theta}


GAUSSIAN, BINOMIAL = Gaussian(), Binomial()
FAMILIES = {own.name: own for own in (GAUSSIAN, BINOMIAL, Poisson(), QuasiPoisson(), Gamma(), NegativeBinomial())}


def _log_ratio(top: Floats, bottom: Floats, gap: Floats | None = None) -> Floats:
    """log(top / bottom), exact also where they nearly agree, and finite where `top` is 0."""
    excess = (top - bottom if gap is None else gap) / bottom
    return np.where(excess > -0.5, np.log1p(np.maximum(excess, -0.5)), np.log(np.maximum(top / bottom, 1e-300)))


def _poisson_at_own_mean(y: Floats) -> Floats:
    """y log y − y − log y!, by Stirling's series where those would cancel."""
    large = np.maximum(y, 1e3)
    series = -np.log(2 * np.pi * large) / 2 - 1 / (12 * large)
    return np.where(y < 1e3, special.xlogy(y, y) - y - special.gammaln(y + 1), series)


def _digamma_less_log(x: Floats) -> Floats:
    inverse = 1 / np.maximum(x, 1e3)
    return np.where(x < 1e3, special.digamma(x) - np.log(x), -inverse / 2 - inverse**2 / 12 + inverse**4 / 120)


def _count_quantile(z: float, mean: Floats, variance: Floats) -> Floats:
    """That of the negative binomial with these moments, or of a Poisson count in smaller units if it varies less."""
    from scipy.stats import nbinom

    unit = np.clip(variance / mean, 1e-300, 1)
    count, spread = mean / unit, np.maximum(variance / mean, 1 + 1e-9)
    # Beyond a million the steps no longer show, and the gamma with the same moments is quicker.
    smooth = variance / mean * special.gammaincinv(np.square(mean) / variance, special.ndtr(z))
    steps = nbinom.ppf(special.ndtr(z), count.clip(max=1e6) / (spread - 1), 1 / spread.clip(max=1e9))
    return np.where((count < 1e6) & (spread < 1e9), unit * steps, smooth)


def _fractions(y: Floats) -> list[str]:
    if (np.abs(y - np.round(y)) < 1e-7).all():
        return []
    return [
        "The response is not all whole numbers, so it may not vary as counts do. For a rate, fit the count with the "
        "log of its exposure as offset; otherwise use family='quasipoisson'."
    ]


def _overdispersion(pearson: float, residual_df: float, name: str, remedy: str) -> list[str]:
    if residual_df < 1 or pearson < _OVERDISPERSED * residual_df or special.chdtrc(residual_df, pearson) > 0.005:
        return []
    return [
        f"Overdispersion: the response's variance is {pearson / residual_df:.3g} times what the {name} allows, so "
        f"bands that assume it are too narrow, and p-values too small. {remedy}"
    ]
