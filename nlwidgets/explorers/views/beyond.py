"""Show, and say, where a chart goes past its data."""

from ...charts.chart import Chart
from ...charts.layers import Path, shaded
from ...charts.legend import Key
from ...charts.palette import DATA
from ...compute.columns import Column

BEYOND_KEY = Key("no data: extrapolation", DATA, "band")


def shade_beyond(chart: Chart, column: Column) -> list[Path]:
    """Grey over the stretches of the chart to each side of the column's values."""
    sides = (chart.x.low, column.values.min()), (column.values.max(), chart.x.high)
    return [shaded(left, right, chart.y, DATA, 0.13) for left, right in sides]


def extrapolation_notes(column: Column, *places: float) -> list[str]:
    low, high = column.values.min(), column.values.max()
    return [
        f"Extrapolation: {column.name} = {column.label(place)} is outside the data, which run from "
        f"{column.label(low)} to {column.label(high)}."
        for place in places
        if not low <= place <= high
    ]
