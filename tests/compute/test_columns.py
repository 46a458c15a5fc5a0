"""Columns as people really have them mean what their owners think they mean."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import nlwidgets as nl
from tests.support.r_families import DATA, NEW

MODEL = nl.Linear("x") + nl.Factor("g")
ZONES = ["America/New_York", "Asia/Kolkata", "Pacific/Auckland", "UTC"]


def test_series_in_another_order_are_refused_wherever_rows_are_paired():
    fit, turned = MODEL.fit(DATA, "level"), DATA[::-1]
    mixed = {"x": DATA["x"], "g": turned["g"], "level": DATA["level"]}
    classes = MODEL.fit(DATA, "event", "binomial")
    for pairing in (
        lambda: fit.score(turned, DATA["level"]),
        lambda: fit.score(turned, weights=DATA["w"]),
        lambda: fit.predict(mixed),
        lambda: MODEL.fit(mixed, "level"),
        lambda: MODEL.fit({"x": DATA["x"], "g": DATA["g"]}, turned["level"]),
        lambda: nl.roc(classes, turned, DATA["event"]),
        lambda: nl.confusion_matrix(classes, turned, DATA["event"]),
        lambda: nl.cross_validate(MODEL, turned, "level", folds=DATA["w"]),
        lambda: nl.train_test_split(turned, stratify=DATA["g"]),
    ):
        with pytest.raises(nl.InputError, match="another order"):
            pairing()
    assert fit.score(turned, turned["level"]) == pytest.approx(fit.score())


@pytest.mark.parametrize("arrow", [False, True])
@pytest.mark.parametrize("zone", ZONES)
@pytest.mark.parametrize("day", ["2024-03-05", "2024-03-11"])
def test_a_date_with_no_zone_is_on_the_columns_clock(zone, day, arrow):
    time = pd.Series(pd.date_range("2024-03-01", periods=400, freq="h", tz=zone))
    cut = pd.Timestamp(day, tz=zone)
    data = {"time": time.astype(pd.ArrowDtype(pa.timestamp("us", zone))) if arrow else time, "y": 5.0 * (time >= cut)}
    for knot in (day, pd.Timestamp(day), pd.Timestamp(day).date(), cut, cut.tz_convert("UTC")):
        model = nl.Steps("time", [knot])
        assert eval(repr(model)).fit(data, "y").deviance == pytest.approx(0, abs=1e-20)
    fit, around = model.fit(data, "y"), pd.Timestamp(day) + pd.to_timedelta([-1, 0], "min")
    for new in (around, around.astype(str), around.tz_localize(zone).tz_convert("Europe/Paris")):
        assert fit.predict({"time": new}) == pytest.approx([0, 5])
    assert fit.difference("time", "2024-03-02", day).b == day


@pytest.mark.parametrize("levels", [["no", "Yes"], ["No", "yes"], ["alive", "Dead"], ["éteint", "Fixe"], ["a", "A"]])
def test_levels_are_in_a_dictionarys_order(levels):
    y = np.array(levels)[DATA["event"]]
    assert nl.Linear("x").fit(DATA, y).classes == tuple(levels)
    assert nl.Factor("y").fit({"y": y}, DATA["x"]).coefficients.index[1] == f"I(y = {levels[1]})"


@pytest.mark.parametrize("dtype", ["float16", "float32", "Float32", "float32[pyarrow]"])
@pytest.mark.parametrize("x", [[0.1, 0.2, 0.3], [11.1, 11.2, 11.3], [1 / 3, 2 / 3, 1], [1e-3 / 7, 2e-3 / 7, 3e-3 / 7]])
def test_distances_tie_at_the_datas_own_precision(x, dtype):
    fit = nl.KNN(["x"], k=2).fit({"x": pd.Series(x, dtype=dtype)}, [0, 0, 9])
    assert fit.predict([x[1]]) == pytest.approx([3])


def test_a_short_float_meets_a_knot_or_a_level_as_the_decimal_that_it_shows():
    data = pd.DataFrame({"x": np.float32([0.5, 0.6, 0.7, 0.8]), "y": [0, 0, 4, 4]})
    assert nl.Steps("x", [0.7]).fit(data, "y").deviance == pytest.approx(0)
    assert nl.Factor("x").fit(pd.concat([data, data]), "y").predict([0.7]) == pytest.approx([4])
    whole = nl.KNN(["x"], k=1).fit({"x": np.float32(16_000_000 + np.arange(5))}, np.arange(5) ** 2)
    assert whole.predict([16_000_002]).tolist() == [4]


@pytest.mark.parametrize("model", [MODEL, nl.LocalRegression("x"), nl.KNN(["x"]), nl.MARS(["x"])], ids=str)
def test_a_fits_arrays_cannot_be_overwritten(model):
    fit = model.fit(DATA, "level", weights="w")
    for values in (fit.fitted, fit.sample.y, fit.sample.weights, fit.sample.points["x"]):
        with pytest.raises(ValueError, match="read-only"):
            values[:] = 0


@pytest.mark.parametrize("ordered", [False, True])
def test_an_arrow_dictionary_is_a_factor(ordered):
    labels = pd.Categorical(DATA["g"], ["c", "a", "b"], ordered)
    coded = DATA.assign(g=pd.arrays.ArrowExtensionArray(pa.array(labels)))
    theirs = MODEL.fit(DATA.assign(g=labels) if ordered else DATA, "level")
    pd.testing.assert_frame_equal(MODEL.fit(coded, "level").coefficients, theirs.coefficients)
    assert theirs.predict(coded) == pytest.approx(theirs.fitted)


def test_what_is_meant_plainly_is_done():
    assert MODEL.fit(DATA.to_dict(), "level").predict(NEW.to_dict()) == pytest.approx(
        MODEL.fit(DATA, "level").predict(NEW)
    )
    assert nl.train_test_split(DATA, stratify=DATA["g"])[1].equals(nl.train_test_split(DATA, stratify="g")[1])
    assert nl.KNN(["x"]).fit(DATA, "level").predict_by_k(NEW, 5).columns.tolist() == [5]
    assert nl.Polynomial("x").table(np.float16([0.5, 2]))["b2"].tolist() == [0.25, 4]


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda: nl.train_test_split("cars.csv"), "read_table"),
        (lambda: nl.train_test_split({"a": [1, 2], "b": [1]}), "not a table"),
        (lambda: nl.train_test_split(DATA, stratify=["g", "w"]), "stratify has 2 values"),
        (lambda: MODEL.fit(DATA, "level").difference("x", others=["g"]), "others="),
        (lambda: MODEL.fit(DATA, "level").pieces("x", others="g"), "others="),
        (lambda: nl.decision_boundary(MODEL.fit(DATA, "event", "binomial"), "x", others=["g"]), "others="),
        (lambda: nl.MARS(["x"]) * nl.Linear("z"), "cannot be combined"),
        (lambda: nl.MARS(["x"]) + nl.KNN(["z"]), "cannot be combined"),
        (lambda: nl.KNN(["x"]) * nl.MARS(["z"]), "cannot be combined"),
        (lambda: nl.vif(nl.SmoothingSpline("x").fit(DATA, "level")), "nothing to measure"),
        (lambda: nl.Linear("x").fit({"x": [[1, 2], [3], [4]]}, [1, 2, 3]), "lists"),
        (lambda: nl.Linear("x").fit({"x": {1, 2, 3}}, [1, 2, 3]), "no order"),
    ],
)
def test_what_is_not_gets_a_message(mistake, cause):
    with pytest.raises(nl.InputError, match=cause):
        mistake()
