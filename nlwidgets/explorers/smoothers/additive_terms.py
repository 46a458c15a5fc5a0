"""Read an additive model from the `x` of an explorer."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any, TypeAlias, Unpack

from ...base.arrays import Table
from ...base.errors import InputError
from ...base.limits import column_names
from ...compute.columns import Column
from ...compute.sample import FitOptions, read_sample
from ...compute.terms.simple import Factor, Linear
from ...compute.terms.smoothing_spline import SmoothingSpline
from ...compute.terms.term import Additive, Interaction, Sum, Term

Given: TypeAlias = str | Additive | Sequence[str | Additive]

_MOST_PANELS, _MOST_HALVES = 12, 6
_FEWEST_FOR_A_CURVE = 5


class AdditiveTerms:
    """The `sample`, and in `terms` a term or a smooth surface for each panel, by the name that it goes by."""

    def __init__(self, data: Table, x: Given, y: Any, **options: Unpack[FitOptions]) -> None:
        given = x.terms if isinstance(x, Sum) else x if isinstance(x, Sequence) and not isinstance(x, str) else [x]
        if len(given) > _MOST_PANELS or not all(isinstance(own, str | Term) or _is_surface(own) for own in given):
            raise InputError(
                f"x={x!r} will not do. Give up to {_MOST_PANELS} column names, terms of one predictor, or products of "
                "two smoothing splines. For another interaction use Explorer."
            )
        names = [name for own in given for name in ([own] if isinstance(own, str) else own.predictors)]
        self.sample = sample = read_sample(data, column_names("x", names), y, **options)
        terms = [_term_for(sample.columns[own]) if isinstance(own, str) else own for own in given]
        self.terms = {" and ".join(term.predictors): term for term in terms}
        self.shape = "wide" if len(terms) == 1 else "half" if len(terms) <= _MOST_HALVES else "third"
        self._most_df = cache(self._count_df)

    def with_df(self, df: float | None, without: str | None = None) -> tuple[list[Additive], list[str]]:
        """The terms, with any `df` for each smooth curve, and a note for each that cannot have so many."""
        terms, notes = [], []
        for term in (term for name, term in self.terms.items() if name != without):
            if df is not None and isinstance(term, SmoothingSpline):
                if df > (most := self._most_df(term)):
                    notes.append(f"{term.x!r} has only {most + 1} distinct values, so its smooth stops at {most} df.")
                term = replace(term, df=min(df, most), lam=None)
            terms.append(term)
        return terms, notes

    def _count_df(self, term: SmoothingSpline) -> int:
        choice = replace(term, df=None).knot_choice(self.sample.columns[term.x])
        return len(choice.sites) - 1 - choice.is_cyclic


def _is_surface(model: Any) -> bool:
    sides = (model.left, model.right) if isinstance(model, Interaction) else (model,)
    return all(isinstance(side, SmoothingSpline) for side in sides) and len(model.predictors) == 2


def _term_for(column: Column) -> Term:
    if column.labels is not None:
        return Factor(column.name)
    return SmoothingSpline(column.name) if len(column.levels()) >= _FEWEST_FOR_A_CURVE else Linear(column.name)
