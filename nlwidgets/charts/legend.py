"""Legends, which sit above a chart so that they never cover its data."""

from collections.abc import Sequence
from dataclasses import dataclass

from .markup import show
from .palette import colour_of, marker_of

_SWATCHES = {
    "line": '<path d="M0 6H18" stroke-width="3"/>',
    "dashed": '<path d="M0 6H18" stroke-width="2" stroke-dasharray="5 3"/>',
    "band": '<path d="M0 1H18V11H0Z" stroke="none" opacity=".3"/>',
    "ring": '<circle cx="9" cy="6" r="4.5" fill="none" stroke-width="2"/>',
    "circle": '<circle cx="9" cy="6" r="4"/>',
    "square": '<path d="M5 2H13V10H5Z"/>',
    "diamond": '<path d="M9 0L13 6L9 12L5 6Z"/>',
    "triangle-up": '<path d="M9 1L14 10H4Z"/>',
    "triangle-down": '<path d="M9 11L14 2H4Z"/>',
    "cross": '<path d="M9 1V11M4 6H14" stroke-width="3"/>',
}


@dataclass(frozen=True)
class Key:
    """One entry. `shape` is "line", "dashed", "band", "ring" or a marker's name."""

    label: str
    colour: str
    shape: str = "line"


def class_keys(name: str, classes: Sequence[object]) -> list[Key]:
    """Keys that match a `Cloud`'s groups. Levels that are not words get the column's name."""
    labels = [level if isinstance(level, str) else f"{name} = {level}" for level in classes]
    return [Key(label, colour_of(index), marker_of(index)) for index, label in enumerate(labels)]


def legend_html(title: str, keys: Sequence[Key]) -> str:
    entries = [
        f'<span><svg viewBox="0 0 18 12" fill="{key.colour}" stroke="{key.colour}">{_SWATCHES[key.shape]}</svg>'
        f"{show(key.label)}</span>"
        for key in keys
    ]
    return (f"<b>{show(title)}</b>" if title else "") + "".join(entries)
