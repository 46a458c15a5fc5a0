"""The neighbour, surface, dimension and boundary explorers draw what a direct fit gives."""

import numpy as np
import pandas as pd
import pytest
from sklearn.neighbors import KNeighborsRegressor

import nlwidgets as nl
from nlwidgets.charts.scene import Camera, Scene
from tests.support.widgets import drawn_lines, sweep

PLANE = ["x1", "x2"]
D = {"x": range(10), "z": [3, 1, 4, 1, 5, 9, 2, 6, 5, 3], "y": [0, 1, 4, 2, 5, 3, 8, 6, 9, 7]}


@pytest.fixture
def men(prostate):
    return prostate.query("train")


@pytest.fixture
def moons():
    return nl.datasets.simulated_classes("moons", n=120, noise=0.35)


def rebuilt(explorer, data, y):
    return eval(explorer.code, {"nl": nl}).fit(data, y)


def places(mark):
    return sorted(zip(mark.x, mark.y, strict=True))


def test_the_steps_the_rings_and_the_prediction_follow_every_control(men):
    explorer = nl.NeighbourExplorer(men, "age", "lpsa", k=3, second_k=10)
    for _ in sweep(explorer):
        query = {"age": explorer.values["query"]}
        for panel, name in zip(explorer.panels, ("k", "second_k"), strict=True):
            fit = nl.KNN("age", k=explorer.values[name]).fit(men, "lpsa")
            ((x, y),) = drawn_lines(panel.view.lines)
            for share in (0.01, 0.99):
                assert y[::2] == pytest.approx(fit.predict(x[::2] + share * (x[1::2] - x[::2])))
            assert places(panel.rings.mark) == sorted(map(tuple, fit.neighbours(query)[["age", "lpsa"]].to_numpy()))
            assert panel.prediction.mark.y == pytest.approx(fit.predict(query))


@pytest.mark.parametrize(("age", "count", "prediction"), [(50, 3, 1.04297), (65, 5, 2.17404), (68, 7, 3.57443)])
def test_ties_are_kept_and_said(men, age, count, prediction):
    explorer = nl.NeighbourExplorer(men, "age", "lpsa", k=3, query=age)
    assert len(explorer.panels[0].rings.mark.x) == count
    assert explorer.neighbourhoods[0].prediction == pytest.approx(prediction, abs=1e-5)
    assert (f"K = 3 uses {count} neighbours" in explorer.readout.value) == (count > 3)


def test_a_query_on_a_jump_is_explained(men):
    explorer = nl.NeighbourExplorer(men, "age", "lpsa", k=3, query=54)
    assert "off the steps" in explorer.readout.value
    explorer.controls["query"].value = 55
    assert "off the steps" not in explorer.readout.value


def test_a_tied_vote_and_extrapolation_are_said():
    explorer = nl.NeighbourExplorer({"x": [0, 1, 5], "y": ["b", "a", "a"]}, "x", "y", k=2, query=-1)
    assert "vote is tied" in explorer.readout.value
    assert "Extrapolation" in explorer.readout.value
    assert explorer.neighbourhoods[0].prediction == "b"


@pytest.mark.parametrize(
    ("kind", "x"), [("NeighbourExplorer", "x"), ("NeighbourExplorer", ["x", "z"]), ("SurfaceExplorer", ["x", "z"])]
)
def test_too_many_neighbours_explain_themselves_and_recover(kind, x):
    explorer = getattr(nl, kind)(D, x, "y", k=11)
    for k in (10, 11, 10):
        explorer.controls["k"].value = k
        visible = [mark for mark in explorer.charts[0].figure.marks if mark.visible]
        if k == 11:
            assert "at most 10" in explorer.error
            assert explorer.fit is None
            assert explorer.model.k == 11
            when_failed = len(visible)
        else:
            assert explorer.error == ""
            assert explorer.fit.fitted == pytest.approx(4.5)
            when_well = len(visible)
    assert when_failed < when_well


@pytest.mark.parametrize("classes", [0, 2, 3])
def test_regions_and_the_ball_follow_every_control(classes):
    data = nl.datasets.simulated_classes("blobs", n=60, noise=0.5, classes=classes or 2).eval("x2 = 7 * x2")
    y = "group" if classes else (data["x1"] * data["x2"]).to_numpy()
    explorer = nl.NeighbourExplorer(data, PLANE, y, max_k=35)
    (panel,) = explorer.panels
    for _ in sweep(explorer, 3):
        fit, query = rebuilt(explorer, data, y), explorer.values["query"]
        grid = {name: values[::37] for name, values in panel.view.grid(fit).items()}
        assert panel.cells[::37, -1] == pytest.approx(fit.outcome(grid)[:, -1])
        if classes:
            assert panel.cells[::37, 0] == pytest.approx(fit.probabilities(grid).max(axis=1), abs=1e-3)
        near = fit.neighbours(dict(zip(PLANE, query, strict=True)))
        assert places(panel.rings.mark) == sorted(map(tuple, near[PLANE].to_numpy()))
        outline = (np.column_stack([panel.ball.mark.x, np.ravel(panel.ball.mark.y)]) - query) / fit.scales
        assert np.linalg.norm(outline, fit.model.p, axis=1) == pytest.approx(near["distance"].max())


def test_a_player_runs_to_the_end_stops_and_starts_again(men):
    explorer = nl.NeighbourExplorer(men, "age", "lpsa", k=3, max_k=6)
    player, seen = explorer.players["k"], []
    player.button.value = True
    while player.clock.playing:
        player.clock.value += 1
        seen.append(explorer.model.k)
    assert seen == [4, 5, 6]
    player.button.value = True
    assert explorer.model.k == 1
    explorer.reset()
    assert not player.clock.playing


@pytest.mark.parametrize("model", [None, nl.Polynomial("age") + nl.Linear("lbph") + nl.Linear("lcavol")])
def test_the_surface_is_the_fit_from_every_side(men, model):
    explorer, pictures = nl.SurfaceExplorer(men, ["age", "lbph"], "lpsa", model=model), set()
    for _ in sweep(explorer, 4):
        age, lbph = np.meshgrid(*explorer.grid, indexing="ij")
        new = {"age": age.ravel(), "lbph": lbph.ravel(), "lcavol": men["lcavol"].median()}
        assert explorer.heights.ravel() == pytest.approx(rebuilt(explorer, men, "lpsa").predict(new))
        pictures.add(explorer.canvas.mark.image.value)
    assert len(pictures) >= 6


@pytest.mark.parametrize("turn", [-135, -45, 45, 135])
def test_a_near_terrace_hides_a_far_one(turn):
    camera, heights = Camera(turn, 50), np.full((2, 2), 0.3)
    near = np.array(camera.near_edges())
    heights[*near] = 0.6
    scene = Scene(camera)
    scene.terraces(heights)

    def colour_over(nearness, z):
        across, up = camera.project(*(0.5 + (near - 0.5) * nearness), np.array(z))
        return scene.image.getpixel((int(across * scene.image.width), int((1 - up) * scene.image.height)))

    assert colour_over(-0.1, 0.3) == colour_over(0.5, 0.6) != colour_over(-0.8, 0.3) != 0


def test_noise_columns_raise_the_error_and_scatter_the_neighbours(moons):
    explorer = nl.DimensionExplorer(moons, PLANE, "group")
    table = pd.DataFrame(explorer.sample.points).assign(group=moons["group"])
    for _ in sweep(explorer, 3):
        assert explorer.spot.mark.y == pytest.approx(nl.cross_validate(explorer.model, table, "group", folds=5).mean)
        near = rebuilt(explorer, table, "group").neighbours(explorer.neighbourhood.query)
        assert places(explorer.rings.mark) == sorted(map(tuple, near[PLANE].to_numpy()))
    error, spread = explorer.spot.mark.y[0], np.ptp(explorer.rings.mark.x)
    explorer.controls["noise"].value = 100
    assert explorer.spot.mark.y[0] > 2 * error
    assert np.ptp(explorer.rings.mark.x) > 2 * spread


@pytest.mark.filterwarnings("ignore::nlwidgets.FitWarning")
def test_the_boundary_the_counts_and_the_roc_follow_every_control(moons):
    explorer = nl.BoundaryExplorer(moons, PLANE, "group", degree=3)
    for _ in sweep(explorer, 4):
        fit, threshold = rebuilt(explorer, moons, "group"), explorer.values["threshold"]
        lines = drawn_lines(explorer.boundary)
        assert lines
        for x1, x2 in lines:
            around = [
                fit.predict({"x1": x1 + a, "x2": x2 + b}) for a, b in [(0.02, 0), (-0.02, 0), (0, 0.02), (0, -0.02)]
            ]
            assert (np.min(around, axis=0) < threshold).all()
            assert (np.max(around, axis=0) > threshold).all()
        counts = nl.confusion_matrix(fit, threshold=threshold).to_numpy()
        assert (explorer.counts == counts).all()
        assert explorer.roc_spot.mark.y == pytest.approx(counts[1, 1] / counts[1].sum())
        ((false_rate, true_rate),) = drawn_lines(explorer.roc_curve)
        assert np.trapezoid(true_rate, false_rate) == pytest.approx(nl.roc(fit).auc)


def test_costs_set_the_threshold_and_separation_is_said():
    rings = nl.datasets.simulated_classes("circles", noise=0.05)
    explorer = nl.BoundaryExplorer(rings, PLANE, "group", degree=2, cost=4)
    explorer.match_costs.click()
    assert explorer.values["threshold"] == 0.2
    assert "Separation" not in explorer.readout.value
    explorer.controls["second_degree"].value = 2
    assert "Separation" in explorer.readout.value


@pytest.mark.parametrize("kind", ["NeighbourExplorer", "SurfaceExplorer", "DimensionExplorer", "BoundaryExplorer"])
def test_dates_gaps_and_odd_names(kind, moons):
    day = pd.Timestamp("2024-01-01") + pd.to_timedelta((moons["x1"] * 100).round(), unit="D")
    data = pd.DataFrame({"<b>day": day, "noise 1": moons["x2"].mask(moons.index == 3), "y": moons["group"]})
    explorer = getattr(nl, kind)(data, ["<b>day", "noise 1"], "y")
    assert explorer.error == ""
    assert "Dropped 1 row" in explorer.readout.value
    assert "<b>day" not in explorer.readout.value


def test_the_neighbours_classes_are_listed_and_their_rings_lie_under_the_points(auto):
    names, query = ["weight", "displacement"], (2300, 100)
    explorer = nl.NeighbourExplorer(auto, names, "origin", k=7, query=query, scale=True)
    distances = np.linalg.norm((auto[names] - list(query)) / auto[names].std(), axis=1)
    nearest = auto["origin"].iloc[np.argsort(distances, kind="stable")[:7]]
    assert f"Nearest first: {', '.join(nearest)}." in explorer.readout.value
    (panel,) = explorer.panels
    assert panel.chart.figure.marks.index(panel.rings.mark) < panel.chart.figure.marks.index(
        panel.view.cloud.layers[0].mark
    )


def test_weights_count_in_votes_means_errors_and_the_confusion_matrix(moons):
    data = {"x": [0, 1, 2, 9], "y": ["a", "a", "b", "b"], "w": [1, 1.5, 7.5, 1]}
    votes = nl.NeighbourExplorer(data, "x", "y", k=3, query=1, weights="w").readout.value
    assert "<th>a</th><td>2.5</td><td>25%</td>" in votes and "predicted y <b>b</b>" in votes
    mean = nl.NeighbourExplorer(data, "x", [10, 20, 40, 0], k=3, query=1, weights="w")
    assert mean.panels[0].prediction.mark.y == pytest.approx(34)
    moons["w"] = 1 + np.arange(120) % 3
    noise = nl.DimensionExplorer(moons, PLANE, "group", weights="w")
    assert noise.spot.mark.y == pytest.approx(nl.cross_validate(noise.model, moons, "group", folds=5, weights="w").mean)
    weighted = nl.BoundaryExplorer(moons, PLANE, "group", weights="w")
    repeated = nl.BoundaryExplorer(moons.loc[moons.index.repeat(moons["w"])], PLANE, "group")
    assert (weighted.counts == repeated.counts).all() and weighted.auc == pytest.approx(repeated.auc)


def test_the_surface_of_a_rate_and_of_an_estimator(moons):
    data = moons.assign(t=np.linspace(0, 1, 120), n=2 + np.arange(120) % 3)
    model = nl.Linear("x1") + nl.Linear("x2")
    rate = nl.SurfaceExplorer(data, PLANE, "n", model=model, family="poisson", offset="t")
    corner = {"x1": rate.grid[0][0], "x2": rate.grid[1][-1], "t": 0.5}
    assert rate.heights[0, -1] == pytest.approx(model.fit(data, "n", "poisson", offset="t").predict(corner))
    theirs = nl.SurfaceExplorer(data, PLANE, "n", model=nl.Estimator(KNeighborsRegressor(5), PLANE))
    assert theirs.heights == pytest.approx(nl.SurfaceExplorer(data, PLANE, "n", k=5).heights)


def test_a_constant_predictor_and_crowded_ties():
    data = {"x": np.arange(4000) % 5, "flat": np.ones(4000), "y": np.arange(4000.0)}
    explorer = nl.NeighbourExplorer(data, ["x", "flat"], "y", query=(2, 1), scale=True)
    assert "uses 800 neighbours" in explorer.readout.value
    assert "nearest 150" in explorer.readout.value
    assert np.isfinite(explorer.panels[0].ball.mark.y).all()


@pytest.mark.parametrize(
    ("kind", "arguments", "message"),
    [
        ("NeighbourExplorer", {"x": ["year", "weight", "horsepower"], "y": "mpg"}, "list of two"),
        ("NeighbourExplorer", {"x": "name", "y": "mpg"}, "name"),
        ("NeighbourExplorer", {"x": ["year", "weight"], "y": "mpg", "query": 3}, "not a point"),
        ("SurfaceExplorer", {"x": "year", "y": "mpg"}, "list of two"),
        ("SurfaceExplorer", {"x": ["year", "weight"], "y": "origin"}, "3 classes"),
        ("SurfaceExplorer", {"x": ["year", "weight"], "y": "mpg", "model": "spline"}, "unfitted model"),
        ("DimensionExplorer", {"x": ["year", "weight"], "y": "mpg", "noise": 500}, "noise=500"),
        ("BoundaryExplorer", {"x": ["year", "weight"], "y": "origin"}, "yes/no response"),
        ("BoundaryExplorer", {"x": ["year", "weight"], "y": "mpg"}, "yes/no response"),
    ],
)
def test_bad_arguments_name_the_remedy(auto, kind, arguments, message):
    with pytest.raises(nl.InputError, match=message):
        getattr(nl, kind)(auto, **arguments)
