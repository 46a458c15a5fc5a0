import os

import pytest
from hypothesis import settings

import nlwidgets as nl
from nlwidgets.datasets.downloaded import COLOMBIA, HEART_FAILURE, data_folder

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("NLWIDGETS_NO_SKIPS"):
        report.outcome = "failed"
    return report


@pytest.fixture(scope="session")
def downloaded_data():
    """Tests never download: they use the two files only if they are already there."""
    if not all((data_folder() / source.name).exists() for source in (COLOMBIA, HEART_FAILURE)):
        pytest.skip("needs the downloaded data: run `nlwidgets data`, or set NLWIDGETS_DATA to a folder with it")
    return data_folder()


@pytest.fixture
def heart(downloaded_data):
    return nl.datasets.heart_failure()


@pytest.fixture
def colombia(downloaded_data):
    return nl.datasets.colombia()


@pytest.fixture
def auto():
    return nl.datasets.auto()


@pytest.fixture
def wage():
    return nl.datasets.wage()


@pytest.fixture
def prostate():
    return nl.datasets.prostate()
