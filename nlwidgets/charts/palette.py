"""One palette (Okabe and Ito's, safe for colour blindness) that reads on light and dark backgrounds."""

BLUE, ORANGE, GREEN, PINK = "#1f83c9", "#e69f00", "#009e73", "#cc79a7"
VERMILION, SKY, OLIVE, GREY = "#d55e00", "#56b4e9", "#a89f1c", "#808893"

FIT, SECOND_FIT, DATA, HANDLE, TRUTH = BLUE, GREEN, GREY, VERMILION, PINK
"""Each role keeps its colour in every explorer. Whatever can be dragged is `HANDLE`."""

_SPARE = ("#7e57c2", "#9c6644", "#c2185b", "#7cb518", "#00b8b0", "#4553d8", "#f2a5a0")
"""For an eighth series and beyond. These differ in ordinary vision only."""
_SERIES = (BLUE, ORANGE, GREEN, PINK, SKY, OLIVE, GREY, *_SPARE)
_MARKERS = ("circle", "triangle-up", "square", "diamond", "cross", "triangle-down")


def colour_of(index: int) -> str:
    return _SERIES[index % len(_SERIES)]


def marker_of(index: int) -> str:
    """With `colour_of`, a different pair for each of 42 classes."""
    return _MARKERS[index % len(_MARKERS)]


def rgb(colour: str) -> tuple[int, ...]:
    return tuple(bytes.fromhex(colour[1:]))
