"""The bases of penalised smooths: a curve, a cycle, a curve within one group, a surface."""

from abc import abstractmethod
from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import lapack, solve_triangular

from ...base.arrays import Floats, Integers, Points
from ...base.errors import InputError
from .basis import Basis, Textbook
from .bsplines import cyclic_pieces, natural_pieces
from .local_columns import LocalColumns, dense
from .penalty import BandedForm, RidgeForm, Smoothness
from .symbols import Level


class Smooth(Basis):
    smoothness: Smoothness

    def penalty(self) -> Smoothness:
        return self.smoothness

    @abstractmethod
    def ridge_form(self) -> RidgeForm: ...

    @abstractmethod
    def local_columns(self, points: Points) -> LocalColumns: ...

    def textbook(self) -> Textbook:
        raise InputError(f"{self.title} has no textbook columns. Use partial_effect() to see its shape.")


@dataclass(eq=False)
class Curve(Smooth):
    """A natural cubic spline on `edges`. Roughness is ∫f″², with x scaled so that the edges run from 0 to 1."""

    x: str
    edges: Floats
    smoothness: Smoothness

    def __post_init__(self) -> None:
        self.title, self.predictors, self.pieces = f"s({self.x})", (self.x,), natural_pieces(self.edges)

    def position(self, points: Points) -> Floats:
        """Where each point lies among the edges."""
        return points[self.x]

    @property
    def width(self) -> int:
        return self.pieces.width

    @property
    def knots(self) -> tuple[float, ...]:
        return tuple(self.edges[1:-1].tolist())

    def columns(self, points: Points) -> Floats:
        return self.pieces.at(self.position(points))

    def local_columns(self, points: Points) -> LocalColumns:
        return self.pieces.local_columns(self.position(points))

    def _differentiate(self, points: Points, x: str, order: int) -> Floats:
        return self.pieces.at(self.position(points), order=order)

    def polynomial_form(self, x: str) -> tuple[tuple[float, ...], int]:
        return (tuple(self.edges.tolist()), 3) if x == self.x else ((), 0)

    def ridge_form(self) -> RidgeForm:
        """A line, and curves whose f″ are orthonormal."""
        reach = self.edges[-1] - self.edges[0]
        places, widths = (self.edges - self.edges[0]) / reach, np.diff(self.edges) / reach
        # A line's coefficients are its heights at these means of the knots (Greville's).
        line = np.append((places[:-2] + places[1:-1] + places[2:]) / 3, 1)
        # Where f″ is a hat over three knots, the coefficients form a tent, whose slope turns by the hat's area.
        areas = (widths[:-1] + widths[1:]) / 2
        tents = np.minimum(line[:-1, None], line) * (1 - np.maximum(line[:-1, None], line)) * areas[:, None]
        overlap_root, _ = lapack.dpbtrf([areas * (2 / 3), widths[1:] / 6], lower=True)
        return RidgeForm(line[:, None], lapack.dtbtrs(overlap_root, tents, uplo="L")[0].T, np.ones((1, len(areas))))

    def banded_form(self) -> BandedForm:
        count = len(self.edges)
        # f″ is 0 at the outer knots, so γ leaves them out.
        gamma = np.r_[-1, np.arange(count - 2), -1]
        return self._banded_form(slice(1, -1), gamma, np.r_[np.arange(count), np.arange(1, count - 1) + 0.5], 2)

    def _banded_form(self, inside: slice, gamma: Integers, position: Floats, unpenalised: int) -> BandedForm:
        """Q and R hold the integrals of each knot's hat against f″ and against the other hats, piece by piece."""
        series, active = self.pieces.series[inside], self.pieces.active[inside]
        widths = (np.diff(self.edges) / (self.edges[-1] - self.edges[0]))[:, None, None]
        ends = np.column_stack([gamma[:-1], gamma[1:]])
        # On a piece, f″ = (2 / width)² (3 a₂ + 15 a₃ u), where u runs from −1 to 1.
        q = np.broadcast_arrays(ends[:, :, None], active[:, None], [[6, -10], [6, 10]] @ series[:, 2:] / widths)
        r = np.broadcast_arrays(ends[:, :, None], ends[:, None], widths * [[2, 1], [1, 2]] / 6)
        in_q, in_r = q[0] >= 0, (r[0] >= 0) & (r[1] >= 0)
        order = position.argsort().argsort()
        return BandedForm(
            (q[0][in_q], q[1][in_q], q[2][in_q]), (r[0][in_r], r[1][in_r], r[2][in_r]), order, unpenalised
        )


class Cycle(Curve):
    """A cubic spline that repeats: its last edge is its first, one period later."""

    def __post_init__(self) -> None:
        self.title = f"s({self.x}, period={self.edges[-1] - self.edges[0]:.6g})"
        self.predictors, self.pieces = (self.x,), cyclic_pieces(self.edges)

    def position(self, points: Points) -> Floats:
        return self.edges[0] + (points[self.x] - self.edges[0]) % (self.edges[-1] - self.edges[0])

    def polynomial_form(self, x: str) -> tuple[tuple[float, ...], int]:
        if x == self.x:
            raise InputError(f"{self.title} repeats without end, so its pieces cannot be listed. Use partial_effect().")
        return (), 0

    def ridge_form(self) -> RidgeForm:
        form, count = self.banded_form(), self.width + 1
        q, r = dense(form.q, count), dense(form.r, count)
        root = np.linalg.qr(solve_triangular(np.linalg.cholesky(r), q[:, 1:], lower=True), mode="r")
        return RidgeForm(np.empty((self.width, 0)), lapack.dtrtri(root)[0], np.ones((1, self.width)))

    def banded_form(self) -> BandedForm:
        count = self.width + 1
        # Folding the circle flat keeps neighbours close, those across the join included.
        around = np.r_[np.arange(count), np.arange(count) + 0.5]
        return self._banded_form(
            slice(None), np.arange(count + 1) % count, np.minimum(around, count - 0.25 - around), 1
        )


@dataclass(eq=False)
class WithinGroup(Smooth):
    """A curve that one level of a factor has to itself."""

    smooth: Curve
    level: Level

    def __post_init__(self) -> None:
        self.title = f"{self.smooth.title}:{self.level.x}={self.level.level}"
        self.predictors, self.smoothness = (self.smooth.x, self.level.x), self.smooth.smoothness

    @property
    def width(self) -> int:
        return self.smooth.width

    def _is_member(self, points: Points) -> Floats:
        return self.level.at(points[self.level.x])[:, None]

    def columns(self, points: Points) -> Floats:
        return self.smooth.columns(points) * self._is_member(points)

    def local_columns(self, points: Points) -> LocalColumns:
        whole = self.smooth.local_columns(points)
        return replace(whole, values=whole.values * self._is_member(points))

    def _differentiate(self, points: Points, x: str, order: int) -> Floats:
        return self.smooth.derivatives(points, x, order) * self._is_member(points)

    def polynomial_form(self, x: str) -> tuple[tuple[float, ...], int]:
        return self.smooth.polynomial_form(x)

    def ridge_form(self) -> RidgeForm:
        return self.smooth.ridge_form()


class Surface(Smooth):
    """What two predictors do together beyond what each does alone, as mgcv's `ti`.

    Its columns are the products of all of two curves' functions. They would repeat the curves themselves, so the
    fit is confined to products of shapes that average 0 over the training `points`.
    """

    def __init__(self, first: Curve, second: Curve, smoothness: Smoothness, points: Points) -> None:
        self.margins, self.smoothness = (first, second), smoothness
        self.title, self.predictors = f"{first.title}:{second.title}", (first.x, second.x)
        self._shapes = [_centred_shapes(margin, points) for margin in self.margins]

    @property
    def width(self) -> int:
        return (self.margins[0].width + 1) * (self.margins[1].width + 1)

    def columns(self, points: Points) -> Floats:
        return self._differentiate(points, "", 0)

    def local_columns(self, points: Points) -> LocalColumns:
        return self.margins[0].local_columns(points).times(self.margins[1].local_columns(points))

    def _differentiate(self, points: Points, x: str, order: int) -> Floats:
        first, second = (
            margin.pieces.local_columns(margin.position(points), order if margin.x == x else 0)
            for margin in self.margins
        )
        return first.times(second).matrix.toarray()

    def polynomial_form(self, x: str) -> tuple[tuple[float, ...], int]:
        return self.margins[x == self.predictors[1]].polynomial_form(x)

    def ridge_form(self) -> RidgeForm:
        (first, first_prices), (second, second_prices) = self._shapes
        shapes = np.kron(first, second)
        prices = np.array([first_prices.repeat(len(second_prices)), np.tile(second_prices, len(first_prices))])
        is_curved = prices.any(axis=0)
        return RidgeForm(shapes[:, ~is_curved], shapes[:, is_curved], prices[:, is_curved])


def _centred_shapes(curve: Curve, points: Points) -> tuple[Floats, Floats]:
    """Shapes that are uncorrelated over the points, with mean 0 and variance 1, and the roughness of each."""
    straight, curves, _ = curve.ridge_form()
    free = 1 + straight.shape[1]
    shapes = np.column_stack([np.ones(curve.width + 1), np.insert(np.hstack([straight, curves]), 0, 0, axis=0)])
    columns = curve.local_columns(points)
    gram = dense(columns.own_products(columns.values), columns.count) / len(columns.values)
    # A knot pair that the points cannot tell apart must not leave the Gram matrix singular.
    factor = np.linalg.cholesky(gram + 1e-12 * np.eye(len(gram))).T
    to_orthonormal, _ = lapack.dtrtri(np.linalg.qr(factor @ shapes, mode="r"))
    _, roots, turn = np.linalg.svd(to_orthonormal[free:, free:])
    to_orthonormal[:, free:] = to_orthonormal[:, free:] @ turn.T
    return (shapes @ to_orthonormal)[:, 1:], np.r_[np.zeros(free - 1), roots**2]
