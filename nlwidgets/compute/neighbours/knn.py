"""K nearest neighbours, for a number or for classes."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np
import pandas as pd

from ...base.arrays import Floats, Integers, Points, Table, frozen
from ...base.errors import InputError
from ...base.limits import MAX_NEIGHBOURS, column_names, number_between, one_of, whole_number
from ...base.notes import counted
from ..fit import Fit
from ..model import Model, Trained
from ..outcome import Outcomes, means, winners
from ..sample import Sample
from ..terms.knots import value_range
from .places import Places
from .shared_search import SharedSearch
from .votes import count_votes, pooled, row_totals, starts_of_ties


@dataclass(frozen=True, eq=False, repr=False)
class KNNFit(Fit):
    """The training rows, ready to be searched. `scales` divides each predictor."""

    model: "KNN"
    scales: Floats
    places: Places

    @property
    def n_parameters(self) -> float:
        """The effective number, n / K."""
        return self.n / self.model.k

    def coordinates(self, points: Points) -> Floats:
        return np.column_stack([points[name] for name in self.model.x]) / self.scales

    def outcomes_by_k(self, points: Points, ks: Sequence[int]) -> Outcomes:
        """`outcome` for several K from one search: Ks × points × outcome."""
        _check_k(max(ks), self.n)
        queries = self.coordinates(points)
        totals = pooled(row_totals(self.sample), self.places.of_row, len(self.places))

        def surroundings(rows: Integers, depth: int) -> tuple[Floats, Floats]:
            distance, place = self.places.nearest(queries.take(rows, axis=0), depth)
            return distance, totals.take(place, axis=1)

        depth = min(max(ks), int(1.5 * max(ks) * len(self.places) / self.n) + 2) + 1
        return count_votes(
            surroundings, self.places.magnitudes(queries), np.array(ks), len(self.classes), depth, len(self.places)
        )

    def outcome(self, points: Points) -> Outcomes:
        return self.outcomes_by_k(points, [self.model.k])[0]

    def mean(self, points: Points) -> Floats:
        return means(self.outcome(points))

    def predict_by_k(self, new: Table, ks: int | Iterable[int]) -> pd.DataFrame:
        """The prediction, or the class, for each K in `ks`, from one search: a column for each K."""
        ks = [whole_number("ks", k, 1, MAX_NEIGHBOURS) for k in (ks if isinstance(ks, Iterable) else [ks])]
        if not ks:
            raise InputError("ks is empty. Give the values of K, such as range(1, 31).")
        wanted = winners if self.classes else means
        found = self._at(self.read(new), lambda points: wanted(self.outcomes_by_k(points, ks)).T)
        if not self.classes:
            return pd.DataFrame(found, columns=ks)
        codes = np.nan_to_num(found.T, nan=-1).astype(np.int8)
        classes = pd.CategoricalDtype(list(self.classes))
        return pd.DataFrame(
            {k: pd.Categorical.from_codes(row, dtype=classes) for k, row in zip(ks, codes, strict=True)}
        )

    def nearest_rows(self, point: Points) -> tuple[Integers, Floats]:
        """The positions in the sample of one point's neighbours, nearest first, and their distances."""
        query, k, depth = self.coordinates(point), self.model.k, self.model.k + 1
        while True:
            distance, place = self.places.nearest(query, min(depth, len(self.places)))
            enough = np.cumsum(self.places.counts[place[:-1, 0]]) >= k
            ends = np.flatnonzero(enough & starts_of_ties(distance, self.places.magnitudes(query))[:, 0])
            if len(ends) or depth >= len(self.places):
                break
            depth *= 2
        kept = ends[0] + 1 if len(ends) else len(place)
        by_place = np.full(len(self.places), np.inf)
        by_place[place[:kept, 0]] = distance[:kept, 0]
        by_row = by_place[self.places.of_row]
        rows = np.flatnonzero(np.isfinite(by_row))
        rows = rows[np.argsort(by_row[rows], kind="stable")]
        return rows, by_row[rows]

    def neighbours(self, point: Table) -> pd.DataFrame:
        """The neighbours of one point, nearest first and ties included, indexed by position in the data."""
        points = self.read(point)
        if (coordinates := self.coordinates(points)).shape[0] != 1 or np.isnan(coordinates).any():
            raise InputError("neighbours() takes one point with no missing value, such as {'age': 50}.")
        rows, distance = self.nearest_rows(points)
        y = self.sample.y[rows]
        table = {
            name: [self.sample.columns[name].label(v) for v in self.sample.points[name][rows]] for name in self.model.x
        }
        table[self.sample.response] = [self.classes[int(code)] for code in y] if self.classes else y.tolist()
        frame = pd.DataFrame(table, index=pd.Index(self.sample.rows[rows], name="row"))
        frame.insert(len(table), "distance", distance, allow_duplicates=True)
        if self.sample.weights is not None:
            frame.insert(len(table) + 1, "weight", self.sample.weights[rows], allow_duplicates=True)
        return frame

    def figures(self) -> dict[str, float]:
        return {"rows": self.n, "effective parameters": self.n_parameters} | super().figures()


@dataclass(frozen=True, repr=False)
class KNN(Model[KNNFit]):
    """The mean or the vote of the `k` nearest rows, and of every row tied with the k-th.

    `p` is the Minkowski power: 1 for Manhattan, 2 for Euclidean. `scale=True` divides each predictor by its
    standard deviation in the training rows. Weights count in the mean or the vote, and not in who is near.

    >>> nl.KNN(["x"], k=1).fit({"x": [1, 3, 10], "y": [0, 10, 99]}, "y").predict([2])
    array([5.])
    """

    x: Sequence[str]
    k: int = field(default=5, metadata={"shown": True})
    p: float = 2
    scale: bool = False

    takes = ("weights",)

    def __post_init__(self) -> None:
        one_of("scale", self.scale, (False, True))
        self._set(
            x=column_names("x", self.x),
            k=whole_number("k", self.k, 1, MAX_NEIGHBOURS),
            p=number_between("p", self.p, 1, np.inf),
            scale=bool(self.scale),
        )

    @property
    def predictors(self) -> tuple[str, ...]:
        return tuple(self.x)

    def _fit(self, sample: Sample) -> KNNFit:
        _check_k(self.k, sample.n)
        columns = np.array([sample.columns[name].numbers() for name in self.x])
        is_constant = np.ptp(columns, axis=1) <= 4 * np.finfo(float).eps * np.abs(columns[:, 0])
        if is_constant.all():
            value_range(self.x[0], columns[0])
        scales = columns.std(axis=1, ddof=1) if self.scale else np.ones(len(columns))
        scales[is_constant] = np.inf
        notes = [
            f"{name!r} is constant, so it plays no part in the distances."
            for name in np.array(self.x)[is_constant].tolist()
        ]
        precisions = np.array([sample.columns[name].precision for name in self.x])
        return KNNFit(
            self, sample, (*sample.notes, *notes), frozen(scales), Places(columns.T / scales, self.p, precisions)
        )

    def sharing_key(self) -> Hashable:
        return type(self), self.x, self.p, self.scale

    @classmethod
    def outcomes(cls, models: Sequence[Self], train: Sample, points: Points) -> Floats:
        return models[0].fit_sample(train).outcomes_by_k(points, [model.k for model in models])

    @classmethod
    def training_outcomes(cls, models: Sequence[Self], sample: Sample) -> Trained:
        return cls.outcomes(models, sample, sample.points), [sample.n / model.k for model in models], []

    @classmethod
    def held_out_outcomes(
        cls, models: Sequence[Self], sample: Sample, folds: Integers, tick: Callable[[int], None]
    ) -> Floats:
        """Unscaled distances are the same in every fold, so one search may serve them all."""
        if not models[0].scale:
            search = SharedSearch(sample, models[0].fit_sample(sample).places, [model.k for model in models], folds)
            if search.is_worthwhile():
                return search.held_out_outcomes(tick)
        return super().held_out_outcomes(models, sample, folds, tick)


def _check_k(k: int, rows: int) -> None:
    if k > rows:
        raise InputError(
            f"k={k} asks for more neighbours than the {counted(rows, 'row')} there are. Give a k of at most {rows}."
        )
