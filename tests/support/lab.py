"""Drive a real JupyterLab on 127.0.0.1 with Playwright and the Chromium on PATH."""

import ast
import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager, nullcontext
from pathlib import Path

import nbformat
from playwright.sync_api import sync_playwright

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
QUIET = ["--disable-gpu", "--disable-background-networking", "--disable-component-update", "--disable-sync"]
PATIENCE_MS = 120_000
SETTINGS = {
    "@jupyterlab/apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "@jupyterlab/docmanager-extension/plugin": {"autosave": False},
}
_TICKS = """(figure, name) => {
    const plot = figure.querySelector('.plotarea_events').getBBox();
    const axis = figure.querySelectorAll('.svg-background .axis')[name === 'x' ? 0 : 1];
    const place = ({ e, f }) => name === 'x' ? e / plot.width : 1 - f / plot.height;
    return [...axis.querySelectorAll('.tick')].map(tick => [tick.textContent, place(tick.transform.baseVal[0].matrix)]);
}"""
_SCREEN_FAULTS = """explorer => {
    const faults = [], all = selector => [...explorer.querySelectorAll(selector)].filter(part => part.offsetParent);
    const frame = explorer.getBoundingClientRect(), room = panel.content.node.getBoundingClientRect();
    if (frame.height > room.height) faults.push(`${frame.height} px tall in ${room.height}`);
    for (const part of all('.nl-readout, .nl-scroll, .widget-readout, input[type=text], input[type=number]')) {
        if (part.scrollWidth > part.clientWidth + 1) faults.push(`cut at the side: ${part.value ?? part.textContent}`);
    }
    for (const part of all('.nl-readout')) {
        const hidden = part.scrollHeight - part.clientHeight;
        if (hidden > 1) faults.push(`${hidden} px of the readout are out of sight`);
    }
    for (const part of all('.bqplot, .nl-controls > *')) {
        const { right, bottom, height } = part.getBoundingClientRect();
        if (right > room.right || bottom > frame.bottom + 1) faults.push(`outside: ${part.className}`);
        if (part.matches('.bqplot') && height < 40) faults.push(`a chart is ${height} px tall`);
    }
    return faults;
}"""
SCREENS = {
    "laptop": {"width": 1366, "height": 768, "sidebar": True},
    "projector": {"width": 1024, "height": 768},
}
"""The two screens that every explorer must fit, the second in large type."""


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def private_jupyter(home):
    """Environment variables that keep a server's settings and state in `home`."""
    for plugin, values in SETTINGS.items():
        path = Path(home, "settings", f"{plugin}.jupyterlab-settings")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values))
    folders = {"JUPYTERLAB_SETTINGS_DIR": "settings", "JUPYTERLAB_WORKSPACES_DIR": "workspaces"}
    folders |= {"JUPYTER_CONFIG_DIR": "config", "JUPYTER_RUNTIME_DIR": "runtime", "IPYTHONDIR": "ipython"}
    return os.environ | {name: str(Path(home, folder)) for name, folder in folders.items()}


@contextmanager
def serving(command, ready_url, **options):
    """Run a server until the block ends."""
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, **options)
    try:
        deadline = time.monotonic() + PATIENCE_MS / 1000
        while True:
            try:
                urllib.request.urlopen(ready_url, timeout=5).close()
                break
            except OSError:
                if process.poll() is not None or time.monotonic() > deadline:
                    raise
                time.sleep(0.2)
        yield process
    finally:
        process.terminate()
        process.wait(60)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


@contextmanager
def jupyter_lab(folder, browser=None, **variables):
    """Yield a `Lab` that serves `folder`, with these environment variables."""
    port, token = free_port(), secrets.token_hex(8)
    command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--expose-app-in-browser"]
    command += ["--ip=127.0.0.1", f"--port={port}", f"--IdentityProvider.token={token}", f"--notebook-dir={folder}"]
    command += ["--ServerApp.jpserver_extensions=nlwidgets.server=True"]
    address, environment = f"http://127.0.0.1:{port}", private_jupyter(Path(folder, ".home")) | variables
    with (
        serving(command, f"{address}/api", env=environment) as process,
        nullcontext(browser) if browser else chromium() as own,
    ):
        yield Lab(Path(folder), address, token, own, process)


class Lab:
    def __init__(self, folder, address, token, browser, process):
        self.folder, self.address, self.token, self.browser, self.process = folder, address, token, browser, process

    def run(self, *cells, **options):
        """Open a new notebook of these cells, after `import nlwidgets as nl`, and run it."""
        name = f"{secrets.token_hex(4)}.ipynb"
        sources = [f"import nlwidgets as nl\n{cells[0]}", *cells[1:]]
        notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3", "language": "python"}
        nbformat.write(notebook, self.folder / name)
        opened = self.open(name, **options)
        opened.run_all()
        return opened

    def open(self, name, width=1280, height=1100, dark=False, sidebar=False):
        page = self.browser.new_page(viewport={"width": width, "height": height})
        opened = Notebook(page)
        page.goto(f"{self.address}/lab/workspaces/{secrets.token_hex(4)}/tree/{name}?token={self.token}")
        opened.wait_for_kernel()
        if not sidebar:
            page.evaluate("jupyterapp.shell.collapseLeft()")
        theme = "JupyterLab Dark" if dark else "JupyterLab Light"
        if page.evaluate("document.body.dataset.jpThemeName") != theme:
            opened.command("apputils:change-theme", theme=theme)
            page.wait_for_function("theme => document.body.dataset.jpThemeName === theme", arg=theme)
            page.locator("#jupyterlab-splash").wait_for(state="detached")
        opened.errors.clear()
        return opened


class Notebook:
    """An open notebook. `errors` collects what the browser's console complains of."""

    def __init__(self, page):
        self.page, self.errors = page, []
        page.set_default_timeout(PATIENCE_MS)
        page.on("console", lambda message: message.type == "error" and self._complain(message.text))
        page.on("pageerror", lambda error: self._complain(str(error)))

    def _complain(self, text):
        # anywidget says this of a module that a busy page loads late. Ours work all the same.
        if "[anywidget] Failed to initialize model." not in text:
            self.errors.append(text)

    def wait_for_kernel(self):
        self.page.wait_for_function(
            """() => {
                window.panel = window.jupyterapp?.shell.currentWidget;
                const kernel = panel?.sessionContext?.session?.kernel;
                return kernel?.connectionStatus === 'connected' && !document.querySelector('#jupyterlab-splash');
            }"""
        )
        self.eval("0")

    def command(self, name, **arguments):
        self.page.evaluate(
            "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }", [name, arguments]
        )

    def run_all(self):
        self.command("notebook:run-all-cells")
        self.page.evaluate("async () => { panel.content.activeCellIndex = 0; await panel.content.scrollToItem(0) }")
        self.settle()
        failures = self.page.evaluate(
            """() => panel.model.toJSON().cells.flatMap(cell => cell.outputs ?? [])
                .filter(output => output.output_type === 'error').map(output => output.traceback.join('\\n'))"""
        )
        assert not failures, "\n".join(failures)

    def eval(self, expression):
        """The value of a Python expression in the kernel, by way of JSON."""
        reply = self.page.evaluate(
            """async code => {
                const request = { code: '', silent: true, user_expressions: { value: code } };
                return (await panel.sessionContext.session.kernel.requestExecute(request).done).content;
            }""",
            f"__import__('json').dumps(({expression}), default=lambda value: value.tolist())",
        )
        result = reply["user_expressions"]["value"]
        assert result["status"] == "ok", result
        return json.loads(ast.literal_eval(result["data"]["text/plain"]))

    def settle(self):
        """Wait until the kernel is idle and the page has stopped changing."""
        self.eval("0")
        self.page.evaluate(
            """() => new Promise(done => {
                let timer;
                const kernel = panel.sessionContext.session.kernel;
                const finish = () => kernel.status === 'idle' ? (observer.disconnect(), done()) : wait();
                const wait = () => { clearTimeout(timer); timer = setTimeout(finish, 350) };
                const observer = new MutationObserver(wait);
                observer.observe(panel.node, { subtree: true, childList: true, attributes: true });
                wait();
            })"""
        )

    def until(self, expression):
        """Wait for a Python expression to become true."""
        deadline = time.monotonic() + 30
        while not self.eval(f"bool({expression})"):
            assert time.monotonic() < deadline, f"never true: {expression}"
            self.page.wait_for_timeout(50)
        self.settle()

    def pixel(self, chart, x, y=None, figure=0):
        """The screen position of (x, y) on the `figure`-th figure, whose `Chart` is the expression `chart`.

        With no y, the height of the handles at the foot of the chart.
        """
        area = self.page.locator(".plotarea_events:visible").nth(figure)
        area.scroll_into_view_if_needed()
        box = area.bounding_box()
        left, right, low, high = self.eval(f"[{chart}.x.low, {chart}.x.high, {chart}.y.low, {chart}.y.high]")
        up = 0.035 if y is None else (y - low) / (high - low)
        return box["x"] + box["width"] * (x - left) / (right - left), box["y"] + box["height"] * (1 - up)

    def drag(self, start, end, steps=15):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=steps)
        self.page.mouse.up()
        self.settle()

    def click(self, place):
        self.page.mouse.click(*place)
        self.settle()

    def slider(self, description):
        """The handle of the slider with this label."""
        label = self.page.get_by_text(description, exact=True)
        return self.page.locator(".widget-slider").filter(has=label).locator(".noUi-handle").first

    def ticks(self, axis, figure=0):
        """The labels that the page shows on an axis, "x" or "y", each with its place from 0 to 1 along the plot."""
        return dict(self.page.locator(".bqplot:visible").nth(figure).evaluate(_TICKS, axis))

    def table(self, index=0):
        """The text of each cell of a readout's table, row by row."""
        return (
            self.page.locator(".nl-table:visible")
            .nth(index)
            .evaluate("table => [...table.rows].map(row => [...row.cells].map(cell => cell.textContent.trim()))")
        )

    def check_ticks(self, explorer, index=0):
        """Every axis of the page's `index`-th explorer shows the labels that Python holds for it, in their places."""
        wanted = self.eval(
            f"""[{{name: {{label: (place - span.low) / span.width for place, label in chart.ticks(name).items()}}
                  for name, span in (('x', chart.x), ('y', chart.y)) if chart.axes[name].visible}}
                 for chart in {explorer}.charts if 'nl-hidden' not in chart._dom_classes]"""
        )
        figures = self.page.locator(".nl-explorer").nth(index).locator(".bqplot:visible")
        for figure, axes in enumerate(wanted):
            for axis, places in axes.items():
                shown = dict(figures.nth(figure).evaluate(_TICKS, axis))
                assert list(shown) == list(places), (explorer, figure, axis, shown, places)
                assert all(abs(shown[label] - place) < 0.02 for label, place in places.items()), (shown, places)

    def one_screen_faults(self, index=0):
        """What keeps an explorer from being wholly on screen: too tall, a readout that scrolls, a number cut."""
        self.page.locator(".nl-explorer").nth(index).scroll_into_view_if_needed()
        self.settle()
        return self.page.locator(".nl-explorer").nth(index).evaluate(_SCREEN_FAULTS)

    def every_screen_fault(self):
        """`one_screen_faults` of each explorer on the page, at one go."""
        self.settle()
        return self.page.locator(".nl-explorer").evaluate_all(f"all => all.map({_SCREEN_FAULTS})")

    def facts(self, index=0):
        """The labelled values in a readout, as text by label."""
        pairs = "all => all.map(fact => [fact.firstChild.textContent.trim(), fact.lastChild.textContent])"
        return dict(self.page.locator(".nl-explorer").nth(index).locator(".nl-facts > span").evaluate_all(pairs))

    def screenshot(self, path, selector=".nl-explorer", index=0):
        self.page.locator(selector).nth(index).scroll_into_view_if_needed()
        self.settle()
        self.page.locator(selector).nth(index).screenshot(path=path)

    def close(self):
        self.page.evaluate("async () => { await panel.sessionContext.shutdown() }")
        self.page.context.close()
