"""An x axis for a chart that shares its row."""

from dataclasses import replace

from ...charts.span import Span

_CHARACTERS = {"wide": 60, "half": 26, "third": 15}


def with_few_dates(span: Span, shape: str) -> Span:
    """The span with only as many dates as a chart of this shape can name, spread about the middle."""
    if not span.is_date or not span.ticks:
        return span
    ticks = list(span.ticks.items())
    room = max(_CHARACTERS[shape] // (max(len(text) for _, text in ticks) + 3), 1)
    stride = -(-len(ticks) // room)
    return replace(span, ticks=dict(ticks[(len(ticks) - 1) % stride // 2 :: stride]))
