"""Time from a real key press on a slider to the frame after the last change of the page, in JupyterLab."""

import random
import tempfile
from pathlib import Path

import numpy as np
from ipywidgets import IntSlider, SelectionSlider

from tests.support.gallery import EXAMPLES, build
from tests.support.lab import jupyter_lab

from .timing import print_heading, print_row

_SETUP = f"""import sys; sys.path.insert(0, {str(Path(__file__).parents[1])!r})
from benchmarks.paint_cases import *"""
# d3 changes a line during an animation frame, which paints it. The next animation frame is then a whole frame later,
# so the end of the painting frame is timed too: a resize is reported just before a paint, and a task runs after it.
_WATCH = """() => {
    const probe = document.body.appendChild(document.createElement('div'));
    probe.style = 'position: fixed; width: 1px; height: 1px; contain: strict';
    window.painted = new Promise(done => {
        let pressed, nextFrame, drawn, timer, width = 1;
        const kernel = panel.sessionContext.session.kernel, channel = new MessageChannel();
        channel.port1.onmessage = () => drawn = performance.now();
        const resizes = new ResizeObserver(() => channel.port2.postMessage(0));
        const changes = new MutationObserver(() => {
            requestAnimationFrame(() => nextFrame = performance.now());
            probe.style.width = `${++width}px`;
            wait();
        });
        const wait = () => { clearTimeout(timer); timer = setTimeout(finish, 200) };
        const finish = () => {
            if (kernel.status !== 'idle') return wait();
            changes.disconnect(), resizes.disconnect(), probe.remove();
            done([nextFrame - pressed, drawn - pressed]);
        };
        resizes.observe(probe);
        changes.observe(panel.node.querySelector('.jp-OutputArea-output'),
            { subtree: true, childList: true, attributes: true, characterData: true });
        document.addEventListener('keydown', event => { pressed = event.timeStamp }, { once: true, capture: true });
    });
}"""
OURS = "nl.SplineExplorer(workers({}), x='age', y='wage', knots=KNOTS)"
PEERS = {
    "SplineExplorer, n = 3,000": OURS.format(3_000),
    "SplineExplorer, n = 100,000": OURS.format(100_000),
    "Explorer (curve, band and equation), n = 3,000": (
        "nl.Explorer(lambda degree: nl.Spline('age', KNOTS, degree=degree), workers(3000), 'wage', "
        "degree=nl.DegreeSlider(3))"
    ),
    "interact + matplotlib + statsmodels, n = 3,000": "with_interact(workers(3000))",
    "plain bqplot + statsmodels, n = 3,000": "with_plain_bqplot(workers(3000))",
    "a slider that only moves one end of a bqplot line": "with_bare_line()",
    "a slider that only sets a label": "with_label_only()",
}


def median_times(lab, cases, steps):
    """Milliseconds to the next frame, and to the paint. Every case has its own page and kernel, and they take turns."""
    notebooks = {name: lab.run(f"{_SETUP}\n{code}") for name, code in cases.items()}
    times = {name: [] for name in cases}
    keys = {}
    for name, notebook in notebooks.items():
        handle = notebook.page.locator(".noUi-handle:visible").first
        is_at_end = handle.get_attribute("aria-valuenow") == handle.get_attribute("aria-valuemax")
        keys[name] = ("ArrowLeft", "ArrowRight") if is_at_end else ("ArrowRight", "ArrowLeft")
    for step in range(steps + 2):
        for name, notebook in notebooks.items():
            notebook.page.locator(".noUi-handle:visible").first.focus()
            notebook.page.evaluate(_WATCH)
            notebook.page.wait_for_timeout(random.uniform(20, 37))  # Any phase of the frame clock.
            notebook.page.keyboard.press(keys[name][step % 2])
            times[name].append(notebook.page.evaluate("painted"))
    for notebook in notebooks.values():
        notebook.close()
    return {name: np.median(own[2:], axis=0) for name, own in times.items()}


def _has_slider(widget):
    return isinstance(widget, SelectionSlider | IntSlider) or any(map(_has_slider, getattr(widget, "children", ())))


def _memory_over_moves(lab, moves=5_000):
    notebook = lab.run(f"{_SETUP}\nimport psutil\ne = {OURS.format(3_000)}\ne")
    sizes = []
    for batch in range(moves // 100 + 5):
        notebook.eval("[e.controls['knots'].set_trait('value', [25, 30 + i / 5, 60]) for i in range(100)] and 0")
        if batch >= 4:
            sizes.append(notebook.eval("psutil.Process().memory_info().rss / 1e6"))
    notebook.close()
    return sizes[0], sizes[-1]


def main(words, seed):
    random.seed(seed)
    with tempfile.TemporaryDirectory() as folder, jupyter_lab(folder) as lab:
        if not words or "peers" in words:
            times = median_times(lab, PEERS, steps=30)
            print_heading("Key press to", "next frame, ms", "÷ the first", "paint, ms", "÷ the first")
            for name, time in times.items():
                ratio = time / next(iter(times.values()))
                print_row(name, round(time[0]), ratio[0], round(time[1]), ratio[1])
        names = [name for name, code in EXAMPLES.items() if any(word in f"gallery {name}" for word in words or [""])]
        names = [name for name in names if _has_slider(build(name))]
        if names:
            print_heading("Gallery example", "Next frame, ms", "÷ the spline explorer")
        for start in range(0, len(names), 7):  # A few pages at a time, each lot with its own yardstick.
            lot = {name: EXAMPLES[name] for name in ("spline-explorer", *names[start : start + 7])}
            times = median_times(lab, lot, steps=10)
            for name in names[start : start + 7]:
                print_row(name, round(times[name][0]), (times[name] / times["spline-explorer"])[0])
        if not words or "memory" in words:
            print_heading("Kernel MB before 5,000 moves", "After")
            print_row(*_memory_over_moves(lab))
