"""The same spline, with a degree slider, written with each peer. These run inside the notebook."""

import bqplot
import ipywidgets
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.formula.api as smf

KNOTS = [25, 40, 60]


def workers(n):
    generator = np.random.default_rng(n)
    age = generator.uniform(18, 80, n)
    return pd.DataFrame({"age": age, "wage": 80 + 40 * np.sin((age - 18) / 22) + generator.normal(0, 30, n)})


def _band(data, degree):
    grid = pd.DataFrame({"age": np.linspace(data["age"].min(), data["age"].max(), 200)})
    fit = smf.ols(f"wage ~ bs(age, knots={KNOTS}, degree={degree})", data).fit()
    table = fit.get_prediction(grid).summary_frame()
    return grid["age"].to_numpy(), *table[["mean", "mean_ci_lower", "mean_ci_upper"]].to_numpy().T


def _slider():
    return ipywidgets.IntSlider(3, min=1, max=5, description="Degree")


def with_interact(data):
    def draw(degree):
        x, mean, lower, upper = _band(data, degree)
        plt.figure(figsize=(7.8, 3.5))
        plt.scatter(data["age"], data["wage"], s=8, color="grey", alpha=0.4)
        plt.fill_between(x, lower, upper, alpha=0.3)
        plt.plot(x, mean)
        plt.show()

    return ipywidgets.interactive(draw, degree=_slider())


def with_plain_bqplot(data):
    scales = {"x": bqplot.LinearScale(), "y": bqplot.LinearScale()}
    points = bqplot.Scatter(x=data["age"], y=data["wage"], scales=scales, default_size=8, colors=["grey"])
    area = bqplot.Lines(scales=scales, fill="between", fill_opacities=[0.3], stroke_width=0)
    curve, slider = bqplot.Lines(scales=scales), _slider()

    def draw(_=None):
        x, mean, lower, upper = _band(data, slider.value)
        curve.x, curve.y, area.x, area.y = x, mean, x, [lower, upper]

    slider.observe(draw, "value")
    draw()
    axes = [bqplot.Axis(scale=scales["x"]), bqplot.Axis(scale=scales["y"], side="left")]
    figure = bqplot.Figure(marks=[points, area, curve], axes=axes, layout={"width": "780px", "height": "350px"})
    return ipywidgets.VBox([slider, figure])


def with_label_only():
    slider, label = _slider(), ipywidgets.Label()
    slider.observe(lambda change: setattr(label, "value", str(change.new)), "value")
    return ipywidgets.VBox([slider, label])


def with_bare_line():
    scales = {"x": bqplot.LinearScale(min=0, max=1), "y": bqplot.LinearScale(min=0, max=5)}
    slider, line = _slider(), bqplot.Lines(x=[0, 1], y=[0, 3], scales=scales)
    slider.observe(lambda change: setattr(line, "y", [0, change.new]), "value")
    return ipywidgets.VBox([slider, bqplot.Figure(marks=[line], layout={"width": "780px", "height": "350px"})])
