"""The data of the knot drag, and the same drag written plainly. These run inside the notebook."""

import bqplot
import numpy as np
import pandas as pd
import statsmodels.formula.api as smf

KNOTS = [25, 40, 60]


def workers(n):
    generator = np.random.default_rng(n)
    age = generator.uniform(18, 80, n)
    return pd.DataFrame({"age": age, "wage": 80 + 40 * np.sin((age - 18) / 22) + generator.normal(0, 30, n)})


def with_plain_bqplot(data):
    """The curve and its band only: no basis functions, table or equation."""
    scales = {"x": bqplot.LinearScale(), "y": bqplot.LinearScale()}
    points = bqplot.Scatter(x=data["age"], y=data["wage"], scales=scales, default_size=8, colors=["grey"])
    area = bqplot.Lines(scales=scales, fill="between", fill_opacities=[0.3], stroke_width=0)
    curve = bqplot.Lines(scales=scales)
    moving = {"enable_move": True, "update_on_move": True, "restrict_x": True}
    knots = bqplot.Scatter(x=np.array(KNOTS, float), y=np.zeros(3), scales=scales, stroke="white", **moving)
    grid = pd.DataFrame({"age": np.linspace(data["age"].min(), data["age"].max(), 200)})

    def draw(_=None):
        fit = smf.ols(f"wage ~ bs(age, knots={sorted(knots.x.tolist())})", data).fit()
        table = fit.get_prediction(grid).summary_frame()
        mean, lower, upper = table[["mean", "mean_ci_lower", "mean_ci_upper"]].to_numpy().T
        curve.x, curve.y, area.x, area.y = grid["age"], mean, grid["age"], [lower, upper]

    knots.observe(draw, "x")
    draw()
    axes = [bqplot.Axis(scale=scales["x"]), bqplot.Axis(scale=scales["y"], side="left")]
    return bqplot.Figure(marks=[points, area, curve, knots], axes=axes, layout={"width": "780px", "height": "350px"})
