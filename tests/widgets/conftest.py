import logging

import pytest


@pytest.fixture(autouse=True)
def bugs():
    """What widgets log in place of raising. A test that expects a bug clears the list; any other fails."""
    records, handler, log = [], logging.Handler(logging.ERROR), logging.getLogger("nlwidgets")
    handler.emit = records.append
    log.addHandler(handler)
    yield records
    log.removeHandler(handler)
    assert not records, logging.Formatter().format(records[0])
