"""A colour on the chart, read off its colour bar, is the fit there."""

from io import BytesIO

import numpy as np
import pytest
from PIL import Image

import nlwidgets as nl


@pytest.mark.parametrize(("unit", "shift"), [(1, 0), (1e-7, 0), (-1e9, 0), (1, 1e9)])
@pytest.mark.parametrize("model", [nl.Polynomial("horsepower") + nl.Linear("year"), nl.KNN(["horsepower", "year"])])
def test_each_colour_stands_for_the_band_that_holds_the_fit(auto, model, unit, shift):
    fit = model.fit(auto, auto["mpg"] * unit + shift)
    plot = nl.plot(fit, x=["horsepower", "year"])
    chart, bar = plot.view.chart, plot.view.chart.colour_bar
    pixels = np.asarray(Image.open(BytesIO(plot.view.regions.mark.image.value)).convert("RGBA"))[::-1]
    rows, columns = np.random.default_rng(0).integers(2, len(pixels) - 2, (2, 500))
    across, up = (
        span.low + span.width * (own + 0.5) / len(pixels) for span, own in ((chart.x, columns), (chart.y, rows))
    )
    values = fit.predict({"horsepower": across, "year": up})
    is_right = (pixels[rows, columns] == np.array(bar.colours)[np.digitize(values, bar.edges)]).all(axis=1)
    is_line = pixels[rows, columns, 3] > 200
    assert (is_right | is_line).mean() > 0.98 and is_line.mean() < 0.06
    assert len(bar.edges) >= 4 and len(bar.ticks) >= 2
    assert all(float(text.replace("−", "-")) == bar.edges[band - 1] for band, text in bar.ticks.items())
    assert plot.picture().startswith(b"\x89PNG")


def test_a_flat_fit_is_one_colour():
    data = {"a": [0, 1, 2, 3], "b": [1, 0, 3, 1], "y": [0.3] * 4}
    view = nl.plot((nl.Linear("a") + nl.Linear("b")).fit(data, "y"), x=["a", "b"]).view
    assert len(Image.open(BytesIO(view.regions.mark.image.value)).getcolors()) == 1
