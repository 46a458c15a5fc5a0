"""A fit over two predictors as a surface in 3-D, to be turned by hand."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from ...base.arrays import Floats, Table
from ...base.errors import InputError
from ...base.limits import whole_number
from ...charts.chart import Chart
from ...charts.legend import Key
from ...charts.markup import facts
from ...charts.palette import FIT
from ...charts.pictures import Picture
from ...charts.scene import ABOVE, BELOW, Camera, Scene
from ...charts.span import Span, round_step, snap
from ...compute.fit import Fit
from ...compute.model import Model
from ...compute.neighbours.knn import KNN
from ...controls.sliders import IntegerSlider, KSlider, Switch
from ...controls.turntable import attach_turntable
from ..dashboard import Dashboard
from ..views.curve_view import held_notes, response_span, with_held
from ..views.numeric_axes import read_numeric, two_columns
from ..views.readouts import equation
from .explorer import refit

_CELLS = 32
_MOST_POINTS = 600


class SurfaceExplorer(Dashboard):
    """The stepped surface of KNN over the two columns in `x`, or the surface of any `model`, with the data.

    `turn` and `tilt` are the view's angles in degrees. For two classes the height is the second's probability.

    >>> nl.SurfaceExplorer(nl.datasets.prostate(), x=["age", "lbph"], y="lpsa", k=3).code
    "nl.KNN(['age', 'lbph'], k=3)"
    """

    def __init__(
        self,
        data: Table,
        x: Sequence[str],
        y: Any,
        k: int = 5,
        scale: bool = False,
        model: Model[Any] | None = None,
        turn: int = 30,
        tilt: int = 30,
        family: str | None = None,
        large: bool = False,
        visible: Sequence[str] | None = None,
        weights: Any = None,
        offset: str | None = None,
    ) -> None:
        if not isinstance(model, Model | None):
            raise InputError(f"model is a {type(model).__name__}. Give an unfitted model, such as nl.Linear('x').")
        self.x, self._given = two_columns(x), model
        others = model.predictors if model else ()
        self.sample = sample = read_numeric(data, self.x, y, family, others, weights=weights, offset=offset)
        if len(sample.classes) > 2:
            raise InputError(f"y has {len(sample.classes)} classes, and a surface shows two. Use NeighbourExplorer.")
        controls: dict[str, Any] = {}
        if model is None:
            controls = {"k": KSlider(k, max=min(30, sample.n)), "scale": Switch(scale, "Scale the predictors")}
        controls["turn"] = IntegerSlider(whole_number("turn", turn, -180, 180), -180, 180, "Turn")
        controls["tilt"] = IntegerSlider(whole_number("tilt", tilt, 0, 90), 0, 90, "Tilt")
        self.spans = [*(Span.of_column(sample.columns[name]) for name in self.x), response_span(sample)]
        rows = np.random.default_rng(0).permutation(sample.n)[:_MOST_POINTS]
        values = [*(sample.columns[name].values for name in self.x), sample.heights]
        self._places = [_share(span, own[rows]) for span, own in zip(self.spans, values, strict=True)]
        self.chart = Chart(None, None, "square")
        self.canvas, self.labels = self.chart.add(Picture(self.chart.scales)), self.chart.labels()
        self.chart.set_legend(
            Key("fit", FIT, "square"), Key("data above it", ABOVE, "circle"), Key("data on or below it", BELOW, "ring")
        )
        attach_turntable(self.chart, controls["turn"], controls["tilt"])
        self._measured: Fit | None = None
        self.launch(controls, [self.chart], large, "Drag the picture to turn it.", visible=visible)

    def update(self, turn: int, tilt: int, **knn: Any) -> Iterator[str]:
        self.model = self._given or KNN(self.x, **knn)
        if self._given is None:
            self.fit = refit(self.model, self.sample, [self.fit] if self.fit else [])
        if (fit := self.use(self.model, self.sample)) is not self._measured:
            self._measure(fit)
        self.note(*self._fit_notes)
        scene = Scene(Camera(turn, tilt))
        scene.frame()
        (scene.terraces if fit.is_stepped else scene.sheet)(self._levels.clip(0, 1))
        scene.points(self._places, self._is_above)
        self.canvas.show(scene.image)
        self._label_axes(scene.camera)
        yield equation(fit)
        known = self.heights[~np.isnan(self.heights)]
        yield facts({"rows": fit.n, **({"surface from": known.min(), "to": known.max()} if len(known) else {})})

    def _measure(self, fit: Fit) -> None:
        """Work that turning the view does not repeat. `heights` is the fit on the `grid`, indexed [x, y]."""
        held = fit.held_values(*self.x)

        def height(*shares: Floats) -> Floats:
            axes = zip(self.x, self.spans, shares, strict=False)
            places = {name: span.low + span.width * share.ravel() for name, span, share in axes}
            return fit.mean(with_held(places, held)).reshape(shares[0].shape)

        shares = (np.arange(_CELLS) + 0.5) / _CELLS if fit.is_stepped else np.linspace(0, 1, _CELLS - 7)
        self.grid = [span.low + span.width * shares for span in self.spans[:2]]
        self.heights = height(*np.meshgrid(shares, shares, indexing="ij"))
        self._levels = _share(self.spans[2], self.heights)
        self._is_above = self._places[2] > _share(self.spans[2], height(*self._places[:2])) + 1e-9
        cautions = {
            f"The picture shows {_MOST_POINTS} of the rows, at random; the fit uses all.": fit.n > _MOST_POINTS,
            "The surface is drawn flat where it leaves the box.": (np.abs(self._levels - 0.5) > 0.5).any(),
            "The surface has holes where the data do not determine the fit.": np.isnan(self.heights).any(),
        }
        self._fit_notes = [*held_notes(fit, held), *(note for note, applies in cautions.items() if applies)]
        self._measured = fit

    def _label_axes(self, camera: Camera) -> None:
        """A name and two values beside each near edge of the floor, and beside the leftmost upright."""
        near_x, near_y = camera.near_edges()
        ends = np.array([(near_x, 1 - near_y, 0), (1 - near_x, near_y, 0)])
        upright = ends[camera.project(*ends.T)[:, 0].argmin()]
        # Each axis has a point on its edge, and the direction that leads away from the box.
        edges = [((0, near_y, 0), (0, near_y - 0.5, 0)), ((near_x, 0, 0), (near_x - 0.5, 0, 0))]
        edges.append((upright, (upright - 0.5) * [0.7, 0.7, 0]))
        places, texts = [], []
        for axis, (span, (start, outward)) in enumerate(zip(self.spans, edges, strict=True)):
            along = np.eye(3)[axis]
            if np.linalg.norm(camera.project(*along) - camera.project(*0 * along)) < 0.16:
                continue  # Seen end on, its labels would overprint.
            marks = [(_share(span, value), text, 0.14) for value, text in _two_ticks(span).items()]
            for share, text, gap in [*marks, (0.5, span.label[:18], 0.3)]:
                places.append(start + share * along + gap * np.array(outward) - [0, 0, 0.05 * (axis < 2)])
                texts.append(text)
        across, up = camera.project(*np.transpose(places)).T
        self.labels.show(across, up, texts)


def _share(span: Span, values: Any) -> Floats:
    return (values - span.low) / span.width


def _two_ticks(span: Span) -> dict[float, str]:
    if span.ticks:
        return {value: span.ticks[value] for value in (min(span.ticks), max(span.ticks))}
    step = round_step(span.width, 12)
    values = [snap(span.low + share * span.width, step) + 0.0 for share in (0.13, 0.87)]
    return {value: f"{value:.8g}".replace("-", "−") for value in values}
