"""A bar of all the rows: the folds, then the test set."""

from collections.abc import Callable

import numpy as np

from ...charts.chart import Chart
from ...charts.layers import Path
from ...charts.legend import Key
from ...charts.palette import DATA, ORANGE, PINK

_FOLDS_END, _TEST_START = 0.8, 0.82
_MOST_BLOCKS, _MOST_NUMBERS = 40, 20


class FoldStrip:
    """A click on a fold calls `on_pick` with its number, from 1."""

    def __init__(self, on_pick: Callable[[int], None]) -> None:
        self.chart = Chart(None, None, "ruler")
        self.blocks, self.numbers = self.chart.paths(), self.chart.labels("#1f2328")
        self._count, self._on_pick = 1, on_pick
        self.chart.on_click(self._clicked)

    def show(self, count: int, held: int, rows: tuple[int, int, int], is_open: bool) -> None:
        """Fold `held` of `count` is held out. `rows` counts the other folds, that fold and the test set."""
        self._count, width = count, _FOLDS_END / count
        starts = width * np.arange(count)
        folds = [_block(start, 0.94 * width, DATA) for start in starts] if count <= _MOST_BLOCKS else []
        self.blocks.show(
            *(folds or [_block(0, _FOLDS_END, DATA)]),
            _block(starts[held - 1], max(0.94 * width, 0.003), ORANGE),
            _block(_TEST_START, 1 - _TEST_START, PINK),
        )
        numbered = range(count if count <= _MOST_NUMBERS else 0)
        self.numbers.show(
            [*(starts[fold] + 0.47 * width for fold in numbered), (1 + _TEST_START) / 2],
            0.5,
            [*(str(fold + 1) for fold in numbered), "opened" if is_open else "sealed"],
        )
        names = "other folds", f"fold {held}, held out", "test set"
        keys = zip(names, rows, (DATA, ORANGE, PINK), ("circle", "triangle-up", "square"), strict=True)
        self.chart.set_legend(*(Key(f"{name} ({size:,})", colour, shape) for name, size, colour, shape in keys))

    def _clicked(self, x: float, _: float) -> None:
        if 0 <= x < _FOLDS_END:
            self._on_pick(int(x / _FOLDS_END * self._count) + 1)


def _block(start: float, width: float, colour: str) -> Path:
    return Path([start, start + width, start + width, start], [0.1, 0.1, 0.9, 0.9], colour, fill=1)
