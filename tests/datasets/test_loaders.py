import hashlib
import multiprocessing
import os
import tempfile
import threading
import zipfile
from dataclasses import replace
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest

import nlwidgets as nl
from nlwidgets.datasets import downloaded
from nlwidgets.datasets.downloaded import DataUnavailable, Source

CONTENT = b"age,pop\n1,2\n"


def test_the_bundled_data(auto, wage, prostate):
    assert (len(auto), len(wage), len(prostate), prostate["train"].sum()) == (392, 3000, 97, 67)
    assert auto["origin"].value_counts().to_dict() == {"US": 245, "Japan": 79, "Europe": 68}
    assert prostate["lweight"][31] == 3.8044
    hours = nl.datasets.bikeshare()
    assert (len(hours), hours["hr"].max(), hours["mnth"].cat.categories[1]) == (8645, 23, "Feb")


@pytest.mark.parametrize("truth", nl.datasets.CURVES)
def test_simulated_curves_are_seeded_and_labelled(truth):
    table = nl.datasets.simulated_curve(truth, 5000, noise=0.2, seed=3)
    assert table.equals(nl.datasets.simulated_curve(truth, 5000, noise=0.2, seed=3))
    assert (table["y"] - table["truth"]).std() == pytest.approx(0.2, rel=0.05)
    assert "simulated" in table.attrs["source"]


@pytest.mark.parametrize("shape", nl.datasets.SHAPES)
def test_simulated_classes_can_be_told_apart(shape):
    table = nl.datasets.simulated_classes(shape, 400, noise=0.1, classes=3, minority=0.1)
    assert table["group"].value_counts(sort=False).tolist() == [180, 180, 40]
    assert nl.cross_validate(nl.KNN(["x1", "x2"], 3), table, "group").mean[0] < 0.1


class Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        self.send_error(self.server.statuses.pop()) if self.server.statuses else super().do_GET()


@pytest.fixture
def statuses():
    """The errors that the server gives before it serves a file."""
    return []


@pytest.fixture
def source(tmp_path, monkeypatch, statuses):
    """A file, and a zip that holds it, on a server of our own."""
    (site := tmp_path / "site").mkdir()
    (site / "people.csv").write_bytes(CONTENT)
    with zipfile.ZipFile(site / "all.zip", "w") as archive:
        archive.writestr("people.csv", CONTENT)
    monkeypatch.setenv("NLWIDGETS_DATA", str(tmp_path / "cache"))
    monkeypatch.setattr(downloaded, "_PAUSES_SECONDS", (0, 0, 0))
    with HTTPServer(("127.0.0.1", 0), partial(Handler, directory=site)) as server:
        server.statuses = statuses
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield Source(
            "people.csv", hashlib.sha256(CONTENT).hexdigest(), f"http://127.0.0.1:{server.server_port}/people.csv"
        )
        server.shutdown()


def test_a_file_is_downloaded_once(source, tmp_path):
    assert source.fetch().read_bytes() == CONTENT
    (tmp_path / "site" / "people.csv").unlink()
    assert source.fetch() == tmp_path / "cache" / "people.csv"


def test_a_busy_server_is_tried_again(source, statuses):
    statuses += [503, 429]
    assert source.fetch().read_bytes() == CONTENT


@pytest.mark.parametrize(("status", "cause", "tries"), [(503, "503", 3), (404, "404", 1), (407, "proxy wants", 1)])
def test_a_failure_names_its_cause(source, statuses, status, cause, tries):
    statuses += [status] * 5
    with pytest.raises(DataUnavailable, match=cause):
        source.fetch()
    assert len(statuses) == 5 - tries


def test_a_failed_secure_connection_is_named(source):
    with pytest.raises(DataUnavailable, match="secure connection"):
        replace(source, address=source.address.replace("http:", "https:")).fetch()


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_student_with_another_account_reads_the_shared_folder(source, monkeypatch):
    def as_student():
        if os.geteuid() == 0:
            os.setuid(65534)
        assert source.fetch().read_bytes() == CONTENT

    with tempfile.TemporaryDirectory() as shared:
        Path(shared).chmod(0o755)
        monkeypatch.setenv("NLWIDGETS_DATA", f"{shared}/data")
        assert source.fetch().stat().st_mode & 0o004
        (student := multiprocessing.get_context("fork").Process(target=as_student)).start()
        student.join()
    assert student.exitcode == 0


def test_the_archive_stands_in_for_a_dead_address(source):
    moved = replace(source, address=f"{source.address}.gone", archive=source.address.replace("people.csv", "all.zip"))
    assert moved.fetch().read_bytes() == CONTENT


def test_the_error_gives_the_address_and_the_folder(source, tmp_path):
    with pytest.raises(DataUnavailable) as caught:
        replace(source, address=f"{source.address}.gone").fetch()
    (sentence,) = caught.value._render_traceback_()
    assert source.address in sentence
    assert str(tmp_path / "cache") in sentence


def test_a_wrong_download_is_not_kept_and_a_users_file_is_not_replaced(source, tmp_path):
    with pytest.raises(DataUnavailable, match="wrong checksum"):
        replace(source, sha256="0" * 64).fetch()
    assert list((tmp_path / "cache").iterdir()) == []
    (own := tmp_path / "cache" / "people.csv").write_text("edited")
    with pytest.raises(DataUnavailable, match="not the published file"):
        source.fetch()
    assert own.read_text() == "edited"
