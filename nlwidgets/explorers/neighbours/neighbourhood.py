"""The neighbours of one query, and what to say about them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from ...base.arrays import Floats, Integers, Points
from ...base.notes import counted, listed
from ...charts.legend import Key
from ...charts.markup import Markup, facts, paragraph, table
from ...charts.palette import HANDLE
from ...compute.neighbours.knn import KNNFit
from ...compute.outcome import means, probabilities, winners

MOST_RINGS = 150
NEIGHBOUR_KEY = Key("neighbours", HANDLE, "ring")
RING_STYLE: dict[str, Any] = {"colour": HANDLE, "size": 120, "hollow": True}
_MOST_LISTED = 10


@dataclass(frozen=True, eq=False)
class Neighbourhood:
    """`rows` are positions in the fit's sample, nearest first; `outcome` is laid out as in `Fit.outcome`."""

    fit: KNNFit
    query: dict[str, float]
    outcome: Floats
    rows: Integers
    distances: Floats

    @classmethod
    def of(cls, fit: KNNFit, query: dict[str, float]) -> Self:
        point: Points = {name: np.array([value]) for name, value in query.items()}
        return cls(fit, query, fit.outcome(point)[0], *fit.nearest_rows(point))

    @property
    def radius(self) -> float:
        return float(self.distances[-1])

    @property
    def ringed(self) -> Integers:
        return self.rows[:MOST_RINGS]

    def ringed_in(self, x: str, y: str) -> tuple[Floats, Floats]:
        columns = self.fit.sample.columns
        return columns[x].values[self.ringed], columns[y].values[self.ringed]

    @property
    def prediction(self) -> object:
        return self.fit.classes[int(winners(self.outcome))] if self.fit.classes else float(means(self.outcome))

    def notes(self) -> Iterator[str]:
        k, found = self.fit.model.k, len(self.rows)
        if found > k:
            yield (
                f"Tie: K = {k} uses {counted(found, 'neighbour')} here, because every row at distance "
                f"{self.radius:.4g} is kept."
            )
        if found > MOST_RINGS:
            yield f"Only the nearest {MOST_RINGS} neighbours are ringed."
        shares = probabilities(self.outcome)
        leaders = [name for name, share in zip(self.fit.classes, shares, strict=True) if share == shares.max()]
        if len(leaders) > 1:
            yield f"With K = {k} the vote is tied between {listed(leaders)}. The nearer wins, or else the first."

    def range_notes(self) -> Iterator[str]:
        for name, value in self.query.items():
            values = self.fit.sample.columns[name].values
            if not values.min() <= value <= values.max():
                yield f"Extrapolation: the query is beyond the data in {name}, where KNN repeats the rows at the edge."

    def summary(self) -> Markup:
        counts = {"K": self.fit.model.k, "neighbours": len(self.rows), "farthest at": self.radius}
        return facts({**counts, f"predicted {self.fit.sample.response}": self.prediction}, digits=5)

    def votes(self) -> Markup:
        """With weights, a row has as many votes as its weight."""
        sample = self.fit.sample
        votes = np.bincount(sample.y[self.rows].astype(int), sample.row_weights[self.rows], len(sample.classes))
        rows = [
            [str(name), count or 0, f"{share:.0%}"]
            for name, count, share in zip(sample.classes, votes.tolist(), probabilities(self.outcome), strict=True)
        ]
        return table([sample.response, "votes", "share"], rows, lit=int(winners(self.outcome)))

    def roll_call(self) -> Markup:
        """The neighbours' classes, which points that overlap on the chart would hide."""
        names = [str(self.fit.classes[int(y)]) for y in self.fit.sample.y[self.rows[:_MOST_LISTED]]]
        return paragraph(f"Nearest first: {', '.join(names)}{', …' if len(self.rows) > len(names) else '.'}")

    def listing(self) -> Markup:
        sample = self.fit.sample
        shown = self.rows[:_MOST_LISTED]
        columns: list[tuple[str, Any]] = [
            (name, map(sample.columns[name].label, sample.points[name][shown])) for name in self.query
        ]
        columns += [("distance", self.distances), (sample.response, sample.y[shown])]
        if sample.weights is not None:
            columns.append(("weight", sample.weights[shown]))
        names, values = zip(*columns, strict=True)
        caption = "The neighbours" if len(shown) == len(self.rows) else f"The nearest {len(shown)} of them"
        return table(["", *names], zip(range(1, len(shown) + 1), *values, strict=False), caption, digits=4)
