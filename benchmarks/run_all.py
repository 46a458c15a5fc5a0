"""Seconds from Run All until the page is still, for each lesson, beside another checkout with its own lessons."""

import shutil
import statistics
import tempfile
from contextlib import ExitStack
from pathlib import Path

from tests.support.lab import chromium, jupyter_lab

from .timing import print_heading, print_row

_ROOT = Path(__file__).parents[1]
_MEASURE = """async () => {
    const kernel = panel.sessionContext.session.kernel, counts = { widgets: 0, messages: 0 };
    let last;
    const touch = () => last = performance.now();
    kernel.iopubMessage.connect((_, { header }) => {
        counts.messages++;
        if (header.msg_type === 'comm_open') counts.widgets++;
        touch();
    });
    new MutationObserver(touch).observe(panel.content.node, { subtree: true, childList: true, attributes: true });
    const started = touch();
    await jupyterapp.commands.execute('notebook:run-all-cells');
    // Twice over, since one long task can outlast the wait.
    for (let quiet = 0; quiet < 2; quiet = performance.now() - last > 500 && kernel.status === 'idle' ? quiet + 1 : 0) {
        await new Promise(done => setTimeout(done, 200));
    }
    const outputs = panel.model.toJSON().cells.flatMap(cell => cell.outputs ?? []);
    return { ...counts, seconds: (last - started) / 1000, error: outputs.find(output => output.ename)?.evalue };
}"""


def _run(lab, checkout, lesson):
    """A new kernel on a new copy, which remembers no answer and no position."""
    place = Path(tempfile.mkdtemp(dir=lab.folder))
    shutil.copytree(checkout / "lessons", place, dirs_exist_ok=True)
    notebook = lab.open(f"{place.name}/{lesson}", width=1366, height=768, sidebar=True)
    found = notebook.page.evaluate(_MEASURE)
    notebook.close()
    assert not found["error"], f"{checkout / 'lessons' / lesson}: {found['error']}"
    return found


def main(words, _seed, against=None, repeats=3):
    checkouts = [_ROOT, *([Path(against).resolve()] if against else [])]
    shared = set.intersection(*({path.name for path in own.glob("lessons/*.ipynb")} for own in checkouts))
    columns = ["Seconds", "Widgets", "Messages"]
    print_heading("Lesson", *columns, *([f"{against}: seconds", *columns[1:], "Times faster"] if against else []))
    with ExitStack() as stack:
        browser = stack.enter_context(chromium())
        labs = [
            stack.enter_context(
                jupyter_lab(stack.enter_context(tempfile.TemporaryDirectory()), browser, PYTHONPATH=str(checkout))
            )
            for checkout in checkouts
        ]
        for lesson in sorted(name for name in shared if any(word in name for word in words or [""])):
            turns = [[_run(*pair, lesson) for pair in zip(labs, checkouts, strict=True)] for _ in range(repeats)]
            cells = []
            for runs in zip(*turns, strict=True):
                cells += [statistics.median(run["seconds"] for run in runs), runs[0]["widgets"], runs[0]["messages"]]
            print_row(lesson, *cells, *([cells[3] / cells[0]] if against else []))
