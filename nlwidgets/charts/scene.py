"""A surface and points in a box, seen from any side and painted from back to front into one image."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageDraw

from ..base.arrays import Flags, Floats
from .palette import BLUE, GREY, ORANGE, VERMILION, rgb

ABOVE, BELOW = ORANGE, VERMILION
_SIZE = (810, 558)
_HEIGHT = 0.62
"""Of the box, whose floor is a unit square."""
_SHADES = 60
_TOP, _SIDE, _FRONT = (1 + light * _SHADES for light in range(3))
_FRAME, _ABOVE, _BELOW, _RIM = range(1 + 3 * _SHADES, 5 + 3 * _SHADES)
_CORNERS = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])


def _palette() -> bytes:
    """Clear; the surface from pale (low) to deep (high) in three lights; then the frame and the points."""
    ramp = np.linspace((214, 233, 247), rgb(BLUE), _SHADES)
    surface = [(*(light * colour).astype(int).tolist(), 255) for light in (1, 0.84, 0.68) for colour in ramp]
    others = [(*rgb(GREY), 170), (*rgb(ABOVE), 255), (*rgb(BELOW), 255), (255, 255, 255, 255)]
    return bytes(channel for colour in [(0, 0, 0, 0), *surface, *others] for channel in colour)


@dataclass(frozen=True)
class Camera:
    """Looks at the unit cube from `tilt` degrees above its floor, after turning it by `turn` degrees."""

    turn: float
    tilt: float

    def depth(self, x: Floats, y: Floats) -> Floats:
        """How far behind the centre of the floor a place is."""
        turn = np.radians(self.turn)
        return (x - 0.5) * np.sin(turn) + (y - 0.5) * np.cos(turn)

    def project(self, x: Floats, y: Floats, z: Floats) -> Floats:
        """Where points fall on the chart, from 0 to 1 across and up, in a new last axis."""
        turn, tilt = np.radians([self.turn, self.tilt])
        across = (x - 0.5) * np.cos(turn) - (y - 0.5) * np.sin(turn)
        up = self.depth(x, y) * np.sin(tilt) + _HEIGHT * (z - 0.5) * np.cos(tilt)
        return np.stack(np.broadcast_arrays(0.5 + 0.52 * across, 0.53 + 0.6 * up), axis=-1)

    def near_edges(self) -> tuple[int, int]:
        """The x and the y, each 0 or 1, of the floor's nearest corner."""
        x, y = _CORNERS[self.depth(*_CORNERS.T).argmin()].tolist()
        return x, y


class Scene:
    """One picture. Every coordinate runs from 0 to 1, and a grid of heights is indexed [x, y]."""

    def __init__(self, camera: Camera) -> None:
        self.camera = camera
        self.image = Image.new("P", _SIZE)
        self.image.putpalette(_palette(), "RGBA")
        self._pen = ImageDraw.Draw(self.image)

    def frame(self) -> None:
        """The floor and the two far walls."""
        near_x, near_y = self.camera.near_edges()
        a, b = np.vstack([_CORNERS, _CORNERS[:1]]).T
        faces = [(a, b, 0 * a), (0 * a + 1 - near_x, a, b), (a, 0 * a + 1 - near_y, b)]
        for face in faces:
            self._pen.line(self._pixels(*face).ravel().tolist(), _FRAME, 1)

    def sheet(self, heights: Floats) -> None:
        """A smooth surface through heights at the nodes of a grid."""
        cells = len(heights) - 1
        i, j = self._back_to_front(cells)
        x, y = i[:, None] + _CORNERS[:, 0], j[:, None] + _CORNERS[:, 1]
        corners = heights[x, y]
        known = ~np.isnan(corners).any(axis=1)
        quads = self._pixels(x / cells, y / cells, corners)[known].reshape(-1, 8)
        for quad, shade in zip(quads.tolist(), _shade(corners[known].mean(axis=1)).tolist(), strict=True):
            self._pen.polygon(quad, _TOP + shade, _SIDE + shade)

    def terraces(self, heights: Floats) -> None:
        """A flat top for each cell, and a wall wherever the next cell towards the camera is lower."""
        cells, (near_x, near_y) = len(heights), self.camera.near_edges()
        i, j = self._back_to_front(cells)
        top, padded = heights[i, j], np.pad(heights, 1, mode="edge")
        feet = padded[i + 2 * near_x, j + 1], padded[i + 1, j + 2 * near_y]
        along, is_up = _CORNERS.T
        i, j, level = i[:, None], j[:, None], top[:, None]
        faces = [
            (i + near_x, j + along, np.where(is_up, level, feet[0][:, None])),
            (i + along, j + near_y, np.where(is_up, level, feet[1][:, None])),
            (i + along, j + is_up, level),
        ]
        quads = np.stack([self._pixels(x / cells, y / cells, z).reshape(-1, 8) for x, y, z in faces], axis=1)
        colours = _shade(np.nan_to_num(level)) + np.array([_SIDE, _FRONT, _TOP])
        seen = np.column_stack([feet[0] < top, feet[1] < top, ~np.isnan(top)])
        for quad, colour in zip(quads[seen].tolist(), colours[seen].tolist(), strict=True):
            self._pen.polygon(quad, colour)

    def points(self, places: Sequence[Floats], is_above: Flags) -> None:
        """Discs above the surface and rings below it, all in front so that none is hidden."""
        radius = float(np.interp(len(is_above), [100, 1000], [5.5, 3]))
        centres = self._pixels(*places)
        boxes = np.hstack([centres - radius, centres + radius])
        for box in boxes[~is_above].tolist():
            self._pen.ellipse(box, None, _BELOW, 2)
        for box in boxes[is_above].tolist():
            self._pen.ellipse(box, _ABOVE, _RIM)

    def _back_to_front(self, cells: int) -> tuple[Floats, Floats]:
        i, j = np.indices((cells, cells)).reshape(2, -1)
        order = np.argsort(-self.camera.depth(i / cells, j / cells))
        return i[order], j[order]

    def _pixels(self, x: Floats, y: Floats, z: Floats) -> Floats:
        return (self.camera.project(x, y, z) * [1, -1] + [0, 1]) * _SIZE


def _shade(heights: Floats) -> Floats:
    return (heights.clip(0, 1) * (_SHADES - 1)).astype(int)
