"""New curves a second during a drag in JupyterLab, on loopback and through a 100 ms round trip."""

import copy
import tempfile
from pathlib import Path
from urllib.parse import urlsplit

from tests.support.gallery import EXAMPLES
from tests.support.lab import jupyter_lab

from .relay import delaying_relay
from .timing import print_heading, print_row

_ROOT = Path(__file__).parents[1]
_MEASURE = Path(__file__).with_name("drag.js").read_text(encoding="utf-8")
_SECONDS, _ROUND_TRIP_MS = 4, 100
_OURS = "from benchmarks.drag_cases import *\nnl.SplineExplorer(workers({}), x='age', y='wage', knots=KNOTS)"
PEERS = {
    "knots: SplineExplorer, n = 3,000": _OURS.format(3_000),
    "knots: SplineExplorer, n = 100,000": _OURS.format(100_000),
    "knots: plain bqplot + statsmodels, n = 3,000": (
        "from benchmarks.drag_cases import *\nwith_plain_bqplot(workers(3000))"
    ),
}


def _gestures(page, with_slider):
    """Where to press and how far to move: on the first handle, on a 3-D picture, and on the first slider."""

    def centre(part):
        part.scroll_into_view_if_needed()
        box = part.bounding_box()
        return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}

    handles = page.locator('.dot[style*="stroke: white"]:visible')
    turntable = page.get_by_text("Drag the picture")
    if handles.count() or turntable.count():
        start = centre(handles.first if handles.count() else page.locator(".bqplot").first)
        plot = page.locator(".plotarea_events").first.bounding_box()
        reach = 300 if start["x"] < plot["x"] + plot["width"] / 2 else -300
        yield "drag", start | {"from": start["x"], "to": start["x"] + reach, "rise": 80, "stride": 1 / 75}
    if with_slider and (slider := page.locator(".noUi-handle:visible").first).count():
        start, track = centre(slider), page.locator(".noUi-base:visible").first.bounding_box()
        steps = float(slider.get_attribute("aria-valuemax")) - float(slider.get_attribute("aria-valuemin"))
        ends = {"from": track["x"], "to": track["x"] + track["width"]}
        yield "slider", start | ends | {"rise": 0, "stride": 1 / min(max(steps, 1), 75)}


def _measure(notebook, gesture):
    page = notebook.page
    tools = page.context.new_cdp_session(page)
    tools.send("Performance.enable")

    def layouts():
        return next(m["value"] for m in tools.send("Performance.getMetrics")["metrics"] if m["name"] == "LayoutCount")

    page.mouse.move(gesture["x"], gesture["y"])
    page.mouse.down()
    before = layouts()
    counts = page.evaluate(_MEASURE, gesture | {"seconds": _SECONDS}) | {"layouts": layouts() - before}
    page.mouse.up()
    notebook.settle()
    return counts


def _measure_case(lab, code, with_slider):
    notebook = lab.run(code, width=1366, height=900)
    found = {name: _measure(notebook, gesture) for name, gesture in _gestures(notebook.page, with_slider)}
    notebook.close()
    return found


def main(words, _seed):
    cases = PEERS | {f"gallery: {name}": code for name, code in EXAMPLES.items()}
    print_heading(
        "Case", "Curves a second, loopback", f"Through {_ROUND_TRIP_MS} ms", "For each curve on loopback: messages up",
        "down", "kB down", "DOM changes", "layouts",
    )  # fmt: skip
    with (
        tempfile.TemporaryDirectory() as folder,
        jupyter_lab(folder, PYTHONPATH=str(_ROOT)) as near,
        delaying_relay(urlsplit(near.address).port, _ROUND_TRIP_MS) as port,
    ):
        far = copy.copy(near)
        far.address = f"http://127.0.0.1:{port}"
        for name, code in cases.items():
            if any(word in name for word in words or [""]):
                here, there = (_measure_case(lab, code, name not in PEERS) for lab in (near, far))
                for gesture, counts in here.items():
                    rates = [own["curves"] / own["seconds"] for own in (counts, there[gesture])]
                    costs = [counts["sent"], counts["received"], counts["bytes"] / 1000, counts["mutations"]]
                    each = [cost / max(counts["curves"], 1) for cost in (*costs, counts["layouts"])]
                    print_row(f"{name}, {gesture}", *rates, *each)
