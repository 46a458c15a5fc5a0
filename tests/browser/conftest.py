import pytest

from tests.support.lab import CHROMIUM, jupyter_lab


@pytest.fixture(scope="session")
def lab(tmp_path_factory):
    if CHROMIUM is None:
        pytest.skip("needs a browser: put `chromium` on PATH, for example with `apt-get install chromium`")
    with jupyter_lab(tmp_path_factory.mktemp("lab")) as server:
        yield server


@pytest.fixture
def run(lab):
    """Run cells in a new notebook. The test fails if the browser's console shows an error, or a widget a bug."""
    opened = []

    def run_cells(*cells, **options):
        opened.append(lab.run(*cells, **options))
        return opened[-1]

    yield run_cells
    errors = [error for notebook in opened for error in notebook.errors]
    for notebook in opened:
        errors += notebook.page.locator(".nl-bug").all_inner_texts()
        notebook.close()
    assert errors == []
