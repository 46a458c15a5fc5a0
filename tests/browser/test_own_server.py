"""What needs a server to itself: its first page, its memory, and its death."""

import os
import sys
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest
from playwright.sync_api import expect

from tests.support.lab import PATIENCE_MS, Lab, free_port, private_jupyter, serving

BINDER_MB = 450
HEAVIEST_LESSON = "10-neighbours-classification.ipynb"


@contextmanager
def course_server(browser, folder):
    """`nlwidgets lab` as a new user meets it, with none of the tests' own settings."""
    port, environment = free_port(), private_jupyter(folder / "home")
    environment["JUPYTERLAB_SETTINGS_DIR"] = str(folder / "no settings")
    command = [sys.executable, "-c", "from nlwidgets.course.cli import main; main()", "lab", folder / "course"]
    command += ["--no-browser", "--allow-root", "--expose-app-in-browser", "--ip=127.0.0.1", f"--port={port}"]
    command += [f"--IdentityProvider.token={(token := os.urandom(8).hex())}"]
    command += ["--ServerApp.jpserver_extensions=nlwidgets.server=True"]
    with serving(command, f"http://127.0.0.1:{port}/api", env=environment) as process:
        yield Lab(folder / "course", f"http://127.0.0.1:{port}", token, browser, process), psutil.Process(process.pid)


def peak_mb(process):
    lines = Path(f"/proc/{process.pid}/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith("VmHWM")) * 1024 / 1e6


@pytest.mark.binder
def test_the_heaviest_lesson_run_three_times_fits_binder(lab, tmp_path):
    with course_server(lab.browser, tmp_path) as (own, server):
        notebook = own.open(HEAVIEST_LESSON)
        for _ in range(3):
            notebook.run_all()
            notebook.command("docmanager:save")
        peaks = [peak_mb(process) for process in (server, *server.children(recursive=True))]
        print("Peak MB of the server and the kernel:", peaks)
        assert len(peaks) == 2
        assert sum(peaks) < BINDER_MB
        assert (own.folder / HEAVIEST_LESSON).read_text().count('"image/png"') >= 7
        notebook.close()


def test_there_is_no_news_prompt_and_widgets_say_when_the_server_is_killed(lab, tmp_path):
    with course_server(lab.browser, tmp_path) as (own, server):
        notebook = own.run(
            "nl.SplineExplorer(nl.datasets.wage(), x='age', y='wage')",
            "nl.NumberQuestion('killed', 'How many?', answer=7)",
            height=1500,
        )
        expect(notebook.page.locator(".nl-card")).to_be_visible(timeout=PATIENCE_MS)
        expect(notebook.page.get_by_text("Jupyter news")).to_have_count(0)
        for process in (server, *server.children(recursive=True)):
            process.kill()
        notices = notebook.page.locator(".nl-gone-notice")
        expect(notices).to_contain_text(["cannot be reached"] * 2, timeout=PATIENCE_MS)
        notebook.page.context.close()
