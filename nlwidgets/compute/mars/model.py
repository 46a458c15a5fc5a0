"""Multivariate adaptive regression splines."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...base.arrays import Floats, Points, Table
from ...base.errors import InputError
from ...base.limits import check_size, column_names, whole_number
from ...base.notes import warn
from ..bases.basis import Basis, Textbook
from ..bases.symbols import Label, Level, Shifted, Symbol, Truncated, evaluate_labels, write_label
from ..linear.engine import solve
from ..linear.fit import LinearFit
from ..linear.report import check_fittable
from ..model import Model
from ..sample import Sample
from ..terms.knots import value_range
from ..terms.simple import Factor
from ..terms.term import Additive
from .search import ForwardPass, Hinge


@dataclass(eq=False)
class _Hinges(Basis):
    """Products of hinges, each divided by its predictors' ranges."""

    labels: list[Label]
    ranges: dict[str, float]

    def __post_init__(self) -> None:
        self.title, self.predictors = "hinges", tuple(self.ranges)
        self.sizes = np.array([math.prod(self.ranges[symbol.x] for symbol in label) for label in self.labels])

    @property
    def width(self) -> int:
        return len(self.labels)

    def columns(self, points: Points) -> Floats:
        return evaluate_labels(self.labels, points) / self.sizes

    def _differentiate(self, points: Points, x: str, order: int) -> Floats:
        others = evaluate_labels([tuple(s for s in label if s.x != x) for label in self.labels], points)
        slopes = np.zeros_like(others)
        for slope, label in zip(slopes.T, self.labels if order == 1 else (), strict=False):
            for symbol in (symbol for symbol in label if symbol.x == x):
                slope[:] = (points[x] >= symbol.knot) - 1.0 * symbol.mirrored if isinstance(symbol, Truncated) else 1
        return others * slopes / self.sizes

    def polynomial_form(self, x: str) -> tuple[tuple[float, ...], int]:
        return tuple(s.knot for label in self.labels for s in label if isinstance(s, Truncated) and s.x == x), 1

    def textbook(self) -> Textbook:
        return self.labels, np.diag(1 / self.sizes)


@dataclass(frozen=True)
class MarsStep:
    """The model after one step of the search. `phase` is "start", "forward" or "pruning"."""

    phase: str
    terms: tuple[Label, ...]
    changed: tuple[Label, ...]
    rss: float
    gcv: float

    @property
    def change(self) -> str:
        """What the step did, in words."""
        verb = {"start": "the intercept alone", "forward": "add ", "pruning": "drop "}[self.phase]
        return verb + " and ".join(map(write_label, self.changed))


@dataclass(frozen=True, eq=False, repr=False)
class MarsFit(LinearFit):
    """The pruned model. `steps` holds the whole search, and `chosen` is this fit's place in it."""

    steps: tuple[MarsStep, ...]
    chosen: int

    @property
    def is_adaptive(self) -> bool:
        return True

    @property
    def has_band(self) -> bool:
        """The hinges were chosen to fit these very rows, so a band that takes them as given is too narrow."""
        return False

    @property
    def gcv(self) -> float:
        return self.steps[self.chosen].gcv

    @property
    def history(self) -> pd.DataFrame:
        """A row for each step of the search."""
        rows = [(step.phase, step.change, len(step.terms) + 1, step.rss, step.gcv) for step in self.steps]
        return pd.DataFrame(rows, columns=["phase", "change", "n_parameters", "rss", "gcv"])

    def at_step(self, step: int) -> "MarsFit":
        """The fit as it stood after one step."""
        step = whole_number("step", step, 0, len(self.steps) - 1)
        (hinges,) = self.bases
        assert isinstance(hinges, _Hinges)
        basis = _Hinges(list(self.steps[step].terms), hinges.ranges)
        return MarsFit.of(self.model, self.sample, [basis], steps=self.steps, chosen=step)

    def interval(self, new: Table, level: float = 0.95, kind: str = "confidence") -> pd.DataFrame:
        """As any fit's, with a warning."""
        band = super().interval(new, level, kind)
        warn("This band takes the hinges as given. They were chosen to fit these very rows, so it is too narrow.")
        return band

    def coefficient_table(self, matrix: Floats, names: list[str]) -> pd.DataFrame:
        """No tests: the hinges were chosen for fitting well, so even noise would look significant."""
        return super().coefficient_table(matrix, names).assign(statistic=np.nan, p_value=np.nan)


@dataclass(frozen=True, repr=False)
class MARS(Model[MarsFit]):
    """Hinges added in pairs, then pruned by GCV, as R's `earth`. `degree` is the most hinges in a product.

    >>> x = np.arange(100.0)
    >>> nl.MARS(["x"]).fit({"x": x, "y": np.abs(x - 50)}, "y").r_squared > 0.99
    True
    """

    x: Sequence[str]
    degree: int = 1
    max_terms: int | None = None

    takes = Additive.takes

    def __post_init__(self) -> None:
        self._set(x=column_names("x", self.x), degree=whole_number("degree", self.degree, 1, 4))
        if self.max_terms is not None:
            self._set(max_terms=whole_number("max_terms", self.max_terms, 3, 201))

    @property
    def predictors(self) -> tuple[str, ...]:
        return tuple(self.x)

    def _fit(self, sample: Sample) -> MarsFit:
        check_fittable(self, sample, 2)
        inputs, ranges, notes = self._inputs(sample)
        max_terms = self.max_terms or min(200, max(20, 2 * len(inputs))) + 1
        check_size(sample.n, max(max_terms, 3 * len(inputs)))
        x = np.array([sample.points[i] if isinstance(i, str) else i.at(sample.points[i.x]) for i in inputs])
        response, weights = _working_problem(sample)
        search = ForwardPass(x, response, self.degree, max_terms, weights)

        def symbol(hinge: Hinge) -> Symbol:
            name, knot, side = inputs[hinge[0]], *hinge[1:]
            if not isinstance(name, str):
                return name
            return Truncated(name, knot, 1, mirrored=side < 0) if side else Shifted(name, knot)

        labels = [tuple(map(symbol, product)) for product in search.products]
        stages, steps = search.stages + search.pruned(), []
        for number, stage in enumerate(stages):
            changed = sorted(set(stage.kept) ^ set(stages[max(number - 1, 0)].kept))
            phase = "pruning" if number >= len(search.stages) else "forward" if number else "start"
            cost = len(stage.kept) + (2 if self.degree == 1 else 3) * (len(stage.kept) - 1) / 2
            gcv = stage.rss / sample.n / (1 - cost / sample.n) ** 2 if cost < sample.n else np.inf
            terms, changes = tuple(labels[i] for i in stage.kept[1:]), tuple(labels[i] for i in changed)
            steps.append(MarsStep(phase, terms, changes, stage.rss, gcv))
        # Pruning is greedy too, so a forward step may be best. Of models that fit equally well, take the smallest.
        good_enough = min(step.gcv for step in steps) + 1e-13 * steps[0].gcv
        good = [i for i, step in enumerate(steps) if step.gcv <= good_enough]
        chosen = min(reversed(good), key=lambda i: len(steps[i].terms))
        basis = _Hinges(list(steps[chosen].terms), ranges)
        basis.notes = notes
        return MarsFit.of(self, sample, [basis], steps=tuple(steps), chosen=chosen)

    def _inputs(self, sample: Sample) -> tuple[list[str | Level], dict[str, float], tuple[str, ...]]:
        """Numeric predictors by name and factors as indicators, sorted so that their order changes nothing."""
        inputs: list[str | Level] = []
        ranges, problems = {}, []
        for name in sorted(self.x):
            column = sample.columns[name]
            try:
                low, high = value_range(name, column.values)
            except InputError as error:
                problems.append((name, error))
                continue
            inputs += Factor(name).learn(column).levels[1:] if column.is_text else [name]
            ranges[name] = 1.0 if column.is_text else high - low
        if not inputs:
            raise problems[0][1]
        return inputs, ranges, tuple(f"{name!r} is constant, so it was left out." for name, _ in problems)


def _working_problem(sample: Sample) -> tuple[Floats, Floats | None]:
    """The response and weights of the least-squares problem that stands for the family's, near the intercept alone.

    It is on the scale of the response, so that with no offset it is the response itself, as in earth.
    """
    if sample.offset is None:
        return sample.y, sample.weights
    if sample.family.is_least_squares:
        return sample.y - sample.offset, sample.weights
    null = solve((), sample)
    _, scores, information = null.family.scorer(sample.y, sample.weights)(null.linear_predictor)
    information = np.maximum(information, 1e-12 * information.max())
    return scores / information, information / information.mean()
