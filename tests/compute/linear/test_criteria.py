"""The smoother and its criteria, against the textbook's matrices."""

from fractions import Fraction

import numpy as np
import pytest
from pytest import approx
from scipy.interpolate import CubicSpline
from scipy.linalg import block_diag
from scipy.optimize import minimize

import nlwidgets as nl


def roughness_matrix(x, number=float):
    """Green and Silverman's Q and R: with f at the sorted x, the roughness is f'QR⁻¹Q'f."""
    x = np.array([number(value) for value in x])
    h, size = np.diff(x) / (x[-1] - x[0]), len(x)
    q, r = np.full((size, size - 2), number(0)), np.full((size - 2, size - 2), number(0))
    for j in range(size - 2):
        q[j : j + 3, j] = 1 / h[j], -1 / h[j] - 1 / h[j + 1], 1 / h[j + 1]
        r[j, j] = (h[j] + h[j + 1]) / 3
        if j:
            r[j, j - 1] = r[j - 1, j] = h[j] / 6
    return q, r


def exact_smoother(x, lam):
    """I − λQ(R + λQ'Q)⁻¹Q', in fractions."""
    (q, r), lam = roughness_matrix(x, Fraction), Fraction(lam)
    rows = np.hstack([r + lam * q.T @ q, q.T])
    for j in range(len(rows)):
        rows[j] /= rows[j, j]
        others = np.arange(len(rows)) != j
        rows[others] -= np.outer(rows[others, j], rows[j])
    return np.eye(len(x)) - (lam * q @ rows[:, len(rows) :]).astype(float)


@pytest.mark.filterwarnings("ignore::nlwidgets.FitWarning")
@pytest.mark.parametrize("lam", [1e-9, 1e-3, 1e4])
@pytest.mark.parametrize("gap", [1e-2, 1e-4, 3e-7])
def test_nearly_tied_x_cost_no_accuracy(gap, lam):
    x = np.sort(np.r_[0, gap, 0.2, 0.4 + gap * np.arange(4), 0.6, 0.8, 0.8 + gap, 1])
    y, smoother = np.random.default_rng(0).normal(size=len(x)), exact_smoother(x, lam)
    fit = nl.SmoothingSpline("x", lam=lam).fit({"x": x}, y)
    assert fit.fitted == approx(smoother @ y, abs=1e-7)
    assert fit.leverage == approx(smoother.diagonal(), abs=1e-7)
    assert fit.n_parameters == approx(smoother.trace(), abs=1e-7)


def textbook_score(criterion, columns, penalty, y, weights):
    gram = columns.T * weights @ columns
    hat = columns @ np.linalg.solve(gram + penalty, columns.T * weights)
    residuals, n = y - hat @ y, len(y)
    if criterion == "gcv":
        return np.log(weights @ residuals**2 / (n - hat.trace()) ** 2)
    if criterion == "loo":
        return np.log(weights @ (residuals / (1 - hat.diagonal())) ** 2)
    sizes = np.linalg.eigvalsh(penalty)
    sizes = sizes[sizes > 1e-11 * sizes[-1]]
    left = n - (len(penalty) - len(sizes))
    return left * np.log(weights @ (y * residuals)) + np.linalg.slogdet(gram + penalty)[1] - np.log(sizes).sum()


@pytest.mark.parametrize("criterion", ["reml", "gcv", "loo"])
@pytest.mark.parametrize("names", ["x", "xz"])
def test_the_choice_is_the_minimum_of_the_true_criterion(criterion, names):
    random = np.random.default_rng(1)
    x = np.linspace(0, 1, 48) + random.uniform(0, 0.01, 48)
    data = {"x": x, "z": np.round(4 * x + random.integers(0, 8, 48))}
    weights = random.uniform(0.5, 2, 48)
    y = np.sin(6 * x) + np.cos(data["z"] / 2) * ("z" in names) + random.normal(0, 0.2, 48)
    fit = sum(nl.SmoothingSpline(name, criterion=criterion) for name in names).fit(data, y, weights=weights)
    blocks, penalties = [], []
    for skip, name in enumerate(names):  # The second term leaves its level to the first.
        sites = np.unique(data[name])
        q, r = roughness_matrix(sites)
        blocks.append((data[name][:, None] == sites)[:, skip:])
        penalties.append((q @ np.linalg.solve(r, q.T))[skip:, skip:])

    def score(log_lams):
        penalty = block_diag(*(np.exp(own) * matrix for own, matrix in zip(log_lams, penalties, strict=True)))
        return textbook_score(criterion, np.hstack(blocks), penalty, y, weights / weights.mean())

    ours = np.log(fit.smooths["lam"].to_numpy())
    assert ours == approx(minimize(score, ours + 0.3, method="Nelder-Mead", tol=1e-5).x, abs=2e-3)


@pytest.mark.parametrize("count", [4, 5, 12])
def test_a_cycle_is_the_periodic_spline_that_minimises_the_penalised_sum(count):
    random = np.random.default_rng(count)
    sites = np.arange(count) + random.uniform(0, 0.6, count)
    x, y = np.r_[sites, sites + 3 * count], random.normal(size=2 * count)
    splines = CubicSpline(
        np.r_[sites, sites[0] + count], np.eye(count)[np.arange(count + 1) % count], bc_type="periodic"
    )
    grid = np.linspace(0, count, 20_000, endpoint=False)
    bends = splines(grid, 2) * count**2
    heights = np.linalg.solve(2 * np.eye(count) + 1e-3 * bends.T @ bends / len(grid), y[:count] + y[count:])
    term, new = nl.SmoothingSpline("x", lam=1e-3, period=count), np.linspace(-20, 20, 41)
    assert term.fit({"x": x}, y).predict(new) == approx(splines(new) @ heights, abs=1e-6)
    # A column that the data cannot move sends the same problem through the algebra for sums.
    z = np.repeat([-1.0, 1], count)
    in_a_sum = (term + nl.Linear("z")).fit({"x": x, "z": z}, y)
    assert in_a_sum.predict({"x": new, "z": 0}) == approx(splines(new) @ heights, abs=1e-6)


def test_leave_one_out_agrees_with_islr(wage):
    """smooth.spline(age, wage, cv = TRUE) has 6.79 df in the lab of chapter 7."""
    assert nl.SmoothingSpline("age", criterion="loo").fit(wage, "wage").n_parameters == approx(6.79, abs=0.03)


def test_gcv_passes_over_its_dip_at_interpolation():
    dfs = []
    for seed in range(60):
        random = np.random.default_rng(seed)
        x = random.uniform(size=100)
        y = random.normal(np.sin(2 * np.pi * x), 0.3)
        dfs.append(nl.SmoothingSpline("x", criterion="gcv").fit({"x": x}, y).n_parameters)
    assert max(dfs) < 67
    assert 5 < np.median(dfs) < 8


@pytest.mark.parametrize("criterion", ["reml", "gcv"])
def test_copied_rows_do_not_make_a_smooth_interpolate(criterion):
    random = np.random.default_rng(0)
    x = random.uniform(size=150)
    y, rows = random.normal(np.sin(6 * x), 0.3), np.r_[:150, :60]
    assert nl.SmoothingSpline("x", criterion=criterion).fit({"x": x[rows]}, y[rows]).n_parameters < 60


@pytest.mark.filterwarnings("ignore::nlwidgets.FitWarning")
@pytest.mark.parametrize("criterion", ["reml", "gcv", "loo"])
@pytest.mark.parametrize("n", [3, 4, 5, 8, 19])
@pytest.mark.parametrize("noise", [0, 1])
def test_a_chosen_smooth_always_has_a_usable_band(criterion, n, noise):
    x = np.linspace(0, 1, n)
    y = np.exp(5 * x) + 30 * noise * np.random.default_rng(n).normal(size=n)
    fit = nl.SmoothingSpline("x", criterion=criterion).fit({"x": x}, y)
    band = fit.interval([0.3])
    assert fit.residual_df > 1 - 1e-6
    assert 0 < (band["upper"] - band["lower"]).item() < 15 * np.ptp(y)


def test_a_smooth_through_every_point_says_so():
    x = np.linspace(0, 1, 19)
    with pytest.warns(nl.FitWarning, match="one degree of freedom"):
        nl.SmoothingSpline("x").fit({"x": x}, np.exp(6 * x))


@pytest.mark.parametrize("criterion", ["reml", "gcv", "loo"])
@pytest.mark.parametrize("slope", [0, 3])
def test_an_exact_line_is_fitted_as_one(criterion, slope):
    x = np.random.default_rng(0).uniform(size=80)
    assert nl.SmoothingSpline("x", criterion=criterion).fit({"x": x}, 7 + slope * x).n_parameters == approx(2, abs=1e-3)


@pytest.mark.parametrize("family", ["gaussian", "quasipoisson", "gamma"])
@pytest.mark.parametrize("term", [nl.SmoothingSpline("x"), nl.SmoothingSpline("x", lam=0.01) + nl.SmoothingSpline("z")])
def test_the_unit_of_the_weights_changes_nothing(family, term):
    random = np.random.default_rng(0)
    x, z, weights = random.uniform(0.2, 1, (3, 300))
    y = random.gamma(5, np.exp(np.sin(9 * x) + z**2))
    small, large = (term.fit({"x": x, "z": z}, y, family, weights=unit * weights) for unit in (1e-9, 1e9))
    assert small.fitted == approx(large.fitted, abs=1e-5)


def test_overdispersion_is_not_taken_for_a_curve():
    random = np.random.default_rng(0)
    x = random.uniform(size=300)
    y = random.negative_binomial(2, 2 / (2 + np.exp(4 + np.sin(6 * x))))
    with pytest.warns(nl.FitWarning, match="Overdispersion"):
        assert nl.SmoothingSpline("x").fit({"x": x}, y, "poisson").n_parameters < 15
