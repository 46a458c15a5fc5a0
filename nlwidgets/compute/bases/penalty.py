"""What a smooth term pays for roughness, and how the price is set."""

from dataclasses import dataclass
from typing import NamedTuple

from ...base.arrays import Floats, Integers
from .local_columns import Entries


@dataclass(frozen=True)
class Smoothness:
    """A penalty's weight is `lam`, or the one that gives `df`, or else the best by `criterion`."""

    df: float | None = None
    lam: float | None = None
    criterion: str = "reml"

    @property
    def is_chosen(self) -> bool:
        return self.df is None and self.lam is None


class RidgeForm(NamedTuple):
    """A smooth's coefficients are `straight @ a + curves @ b`, and its roughness is `prices @ b²`.

    `prices` has a row for each direction that has a weight of its own: one for a curve, two for a surface.
    """

    straight: Floats
    curves: Floats
    prices: Floats


class BandedForm(NamedTuple):
    """With c for all of a spline's coefficients and γ for f″ at its knots: Rγ = Qc, and the roughness is γ'Rγ."""

    q: Entries
    r: Entries
    order: Integers
    """A place for each of c and then γ, in which those that meet in an equation stand close together."""
    unpenalised: int
