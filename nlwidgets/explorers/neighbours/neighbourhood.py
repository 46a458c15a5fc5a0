"""The neighbours of one query, and what to say about them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from ...base.arrays import Floats, Integers, Points
from ...base.notes import counted, listed
from ...charts.legend import Key
from ...charts.markup import Markup, facts, table
from ...charts.palette import HANDLE
from ...compute.neighbours.knn import KNNFit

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
        return self.fit.classes[int(self.outcome[-1])] if self.fit.classes else float(self.outcome[0])

    def notes(self) -> Iterator[str]:
        k, found = self.fit.model.k, len(self.rows)
        if found > k:
            yield (
                f"Tie: K = {k} uses {counted(found, 'neighbour')} here, because every row at distance "
                f"{self.radius:.4g} is kept."
            )
        if found > MOST_RINGS:
            yield f"Only the nearest {MOST_RINGS} neighbours are ringed."
        shares = self.outcome[:-1]
        leaders = [name for name, share in zip(self.fit.classes, shares, strict=True) if share == shares.max()]
        if len(leaders) > 1:
            yield (
                f"With K = {k} the vote is tied between {listed(leaders)}. The class with the nearer rows wins, "
                "or failing that the first."
            )

    def range_notes(self) -> Iterator[str]:
        for name, value in self.query.items():
            values = self.fit.sample.columns[name].values
            if not values.min() <= value <= values.max():
                yield f"Extrapolation: the query is beyond the data in {name}, where KNN repeats the rows at the edge."

    def summary(self) -> Markup:
        counts = {"K": self.fit.model.k, "neighbours": len(self.rows), "farthest at": self.radius}
        return facts({**counts, f"predicted {self.fit.sample.response}": self.prediction}, digits=5)

    def votes(self) -> Markup:
        shares = self.outcome[:-1].tolist()
        rows = [
            [str(name), round(share * len(self.rows)), f"{share:.0%}"]
            for name, share in zip(self.fit.classes, shares, strict=True)
        ]
        return table([self.fit.sample.response, "votes", "share"], rows, lit=int(self.outcome[-1]))

    def listing(self) -> Markup:
        sample, shown = self.fit.sample, self.rows[:_MOST_LISTED].tolist()
        columns = [sample.columns[name] for name in self.query]
        rows = [
            [rank + 1, *(column.label(column.values[row]) for column in columns), self.distances[rank], sample.y[row]]
            for rank, row in enumerate(shown)
        ]
        caption = "The neighbours" if len(shown) == len(self.rows) else f"The nearest {len(shown)} of them"
        return table(["", *self.query, "distance", sample.response], rows, caption, digits=4)
