"""Time from a real key press on a slider to the frame after the last change of the page, in JupyterLab."""

import random
import statistics
import tempfile
from pathlib import Path

from tests.support.lab import jupyter_lab

_SETUP = f"""import sys; sys.path.insert(0, {str(Path(__file__).parents[1])!r})
from benchmarks.paint_cases import *"""
_WATCH = """() => {
    window.painted = new Promise(done => {
        let pressed, last, timer;
        const kernel = panel.sessionContext.session.kernel;
        const finish = () => kernel.status === 'idle' ? (observer.disconnect(), done(last - pressed)) : wait();
        const wait = () => { clearTimeout(timer); timer = setTimeout(finish, 200) };
        const observer = new MutationObserver(() => { requestAnimationFrame(() => last = performance.now()); wait() });
        observer.observe(panel.node.querySelector('.jp-OutputArea-output'),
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
    "a slider that only sets a label": "with_label_only()",
}


def median_times(lab, cases, steps):
    """Milliseconds for each case. Every case has its own page and kernel, and they take turns."""
    notebooks = {name: lab.run(f"{_SETUP}\n{code}") for name, code in cases.items()}
    times = {name: [] for name in cases}
    for step in range(steps + 2):
        for name, notebook in notebooks.items():
            notebook.page.locator(".noUi-handle:visible").first.focus()
            notebook.page.evaluate(_WATCH)
            notebook.page.wait_for_timeout(random.uniform(20, 37))  # Any phase of the frame clock.
            notebook.page.keyboard.press(("ArrowRight", "ArrowLeft")[step % 2])
            times[name].append(notebook.page.evaluate("painted"))
    for notebook in notebooks.values():
        notebook.close()
    return {name: statistics.median(own[2:]) for name, own in times.items()}


def main(steps=30):
    with tempfile.TemporaryDirectory() as folder, jupyter_lab(folder) as lab:
        times = median_times(lab, PEERS, steps)
        ours = next(iter(times.values()))
        print("| Case | ms | ÷ the first |\n|---|--:|--:|")
        for name, time in times.items():
            print(f"| {name} | {time:.0f} | {time / ours:.2f} |")


if __name__ == "__main__":
    main()
