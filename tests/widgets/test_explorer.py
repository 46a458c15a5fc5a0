import gc
import sys
import tracemalloc

import numpy as np
import pytest
from pytest import approx

import nlwidgets as nl
from tests.support.widgets import drawn_lines, open_widgets, sweep

D = {"x": list(range(10)), "y": [0, 1, 4, 2, 5, 3, 8, 6, 9, 7]}


def test_the_spline_explorer_draws_the_direct_fit_at_every_setting(wage):
    explorer = nl.SplineExplorer(wage, x="age", y="wage", knots=[25, 40, 60])
    for _ in sweep(explorer):
        values = explorer.values
        model = (
            nl.NaturalSpline("age", values["knots"])
            if values["natural"]
            else nl.Spline("age", values["knots"], degree=values["degree"])
        )
        fit = model.fit(wage, "wage")
        ((x, y),) = drawn_lines(explorer.view.lines)
        band = fit.interval(grid := np.unique(x))
        assert explorer.model == model
        assert y == approx(fit.predict(x))
        assert explorer.view.lines.mark.y[0, : 2 * len(grid)] == approx(np.r_[band["lower"], band["upper"][::-1]])
        assert fit.equation(max(fit.textbook.digits_needed, 5)).html in explorer.readout.value


@pytest.mark.parametrize("natural", [False, True])
@pytest.mark.parametrize("basis", ["truncated", "bspline"])
def test_the_scaled_basis_functions_add_up_to_the_curve(wage, basis, natural):
    explorer = nl.SplineExplorer(wage, "age", "wage", natural=natural, basis=basis, scaled=True)
    x, y = np.array(drawn_lines(explorer.basis_lines)).transpose(1, 0, 2)
    intercept = explorer.fit.coefficients["estimate"].iloc[0] if basis == "truncated" else 0
    assert intercept + y.sum(axis=0) == approx(explorer.fit.predict(x[0]))


@pytest.mark.parametrize("start", [2, 10])
def test_a_failed_fit_explains_itself_and_recovers(start):
    explorer = nl.Explorer(lambda degree: nl.Polynomial("x", degree), D, "y", degree=nl.DegreeSlider(start))
    explorer.controls["degree"].value = 10
    assert "10 distinct values" in explorer.error
    assert "10 distinct values" in explorer.readout.value
    assert (explorer.fit, drawn_lines(explorer.view.lines)) == (None, [])
    explorer.controls["degree"].value = 3
    assert (explorer.error, explorer.fit.n_parameters, len(drawn_lines(explorer.view.lines))) == ("", 4, 1)


def test_a_fault_in_the_users_function_shows_in_the_widget(bugs):
    explorer = nl.Explorer(lambda n: nl.Polynomial("x", 4 // n), D, "y", x="x", n=nl.IntegerSlider(0, 0, 4))
    assert bugs.pop().exc_info[0] is ZeroDivisionError
    assert "nl-bug" in explorer.readout.value
    assert (explorer.error.split(":")[0], explorer.model, explorer.code) == ("ZeroDivisionError", None, "")
    explorer.controls["n"].value = 2
    assert explorer.code == "nl.Polynomial('x', degree=2)"


def test_an_undetermined_stretch_is_a_gap_and_a_jump_is_not_joined():
    with pytest.warns(nl.FitWarning):
        picture = nl.plot(nl.PiecewisePolynomial("x", [7.5]).fit(D, "y"))
    assert not any(((x > 8.1) & (x < 8.9)).any() for x, _ in drawn_lines(picture.view.lines))
    assert "gap" in picture.readout.value
    steps = drawn_lines(nl.plot(nl.Steps("x", [3, 6]).fit(D, "y")).view.lines)
    assert [np.ptp(y) for _, y in steps] == approx([0, 0, 0])


def test_a_control_may_choose_the_predictor(auto):
    explorer = nl.Explorer(lambda x_name: nl.Spline(x_name, df=4), auto, "mpg", x_name=["horsepower", "weight"])
    before = open_widgets()
    explorer.controls["x_name"].value = "weight"
    ((x, y),) = drawn_lines(explorer.view.lines)
    assert (explorer.view.chart.x.label, x.max(), open_widgets()) == ("weight", auto["weight"].max(), before)
    assert y == approx(nl.Spline("weight", df=4).fit(auto, "mpg").predict(x))


@pytest.mark.parametrize(
    ("model", "y"),
    [
        (nl.Factor("origin"), "mpg"),
        (nl.Factor("cylinders") + nl.Factor("origin"), "mpg"),
        (nl.KNN(["weight"]), "origin"),
        (nl.KNN(["weight", "year"], scale=True), "origin"),
        (nl.SmoothingSpline("weight") * nl.Factor("origin"), "mpg"),
        (nl.Spline("weight", df=4), "american"),
        (nl.LocalRegression("built"), "mpg"),
        (nl.MARS(["weight", "year"], degree=2), "mpg"),
    ],
    ids=str,
)
def test_any_fit_can_be_plotted(auto, model, y, tmp_path):
    data = auto.assign(
        american=auto["origin"] == "US",
        built=np.datetime64("1970-01-01") + auto.index.to_numpy() * np.timedelta64(9, "D"),
    )
    picture = nl.plot(model.fit(data, y))
    assert picture.error == ""
    assert picture.save(tmp_path / "fit.png").stat().st_size > 20_000


def test_a_basis_of_ones_own_works_in_an_explorer():
    class Waves(nl.CustomBasis):
        period: float = 12

        def columns(self, x, training):
            return {"sin": np.sin(2 * np.pi * x / self.period), "cos": np.cos(2 * np.pi * x / self.period)}

    data = {"x": np.arange(30.0), "y": 3 + 2 * np.sin(2 * np.pi * np.arange(30) / 7)}
    explorer = nl.Explorer(lambda period: Waves("x", period), data, "y", period=(4, 12))
    explorer.controls["period"].value = 7
    assert explorer.code == "Waves('x', period=7)"
    assert explorer.fit.coefficients["estimate"].tolist() == approx([3, 2, 0], abs=1e-9)


def test_names_stay_text_on_screen_and_in_pictures(tmp_path):
    name = r"<img src=x> $\frac{$"
    explorer = nl.SplineExplorer({name: D["x"], f"{name}y": [*D["y"][:-1], None]}, name, f"{name}y", knots=[4])
    assert "Dropped 1 row" in explorer.readout.value
    assert "<img" not in explorer.readout.value
    assert explorer.save(tmp_path / "odd.svg").read_text().count("frac") >= 2


def test_mistakes_in_the_call_are_refused_by_name(wage, tmp_path):
    with pytest.raises(ValueError, match="Did you mean 'age'"):
        nl.SplineExplorer(wage, x="agee", y="wage")
    with pytest.raises(ValueError, match="do not match"):
        nl.Explorer(lambda degree: nl.Linear("age"), wage, "wage", degre=(1, 5))
    with pytest.raises(ValueError, match="png"):
        nl.SplineExplorer(wage, x="age", y="wage").save(tmp_path / "chart.jpg")


def test_memory_stays_level_as_knots_move():
    explorer = nl.SplineExplorer(D, "x", "y", knots=[4])

    def memory_after(moves):
        for knot in np.linspace(1, 8, moves):
            explorer.controls["knots"].value = [knot]
        gc.collect()
        sys._clear_type_cache()  # It is bounded, but takes thousands of moves to fill.
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        settled = memory_after(50)
        assert memory_after(300) - settled < 20_000
    finally:
        tracemalloc.stop()


def test_only_the_visible_controls_show_until_more_are_asked_for(wage):
    explorer = nl.DifferenceExplorer(wage, "age", "wage", visible=["b", "Halve the gap"])

    def shown():
        return [name for name, control in explorer.controls.items() if control in explorer.panel.box.children]

    assert shown() == ["b"]
    explorer.panel.more.value = True
    assert shown() == ["a", "b", "zoom", "residuals"]


def test_weights_and_an_offset_reach_the_fit_unless_the_function_takes_that_name():
    data = {"x": [0, 1, 2, 3, 4, 5], "y": [1, 0, 4, 9, 7, 30], "w": [1, 2, 1, 2, 1, 2], "t": [0, 0, 1, 1, 0, 2]}
    options = {"family": "poisson", "weights": "w", "offset": "t"}
    explorer = nl.Explorer(lambda degree: nl.Polynomial("x", degree), data, "y", degree=(1, 2), **options)
    assert explorer.fit.deviance == pytest.approx(explorer.model.fit(data, "y", **options).deviance)
    assert list(nl.Explorer(lambda offset: nl.Polynomial("x", offset), data, "y", offset=(1, 2)).controls) == ["offset"]
