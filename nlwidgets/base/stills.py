"""The folder through which kernels hand their widgets' still forms to the server that saves the notebook.

ID.json is the latest still form of the widget with that model id. ID.stale exists while the widget has changed
since. The server renames it to ID.wanted, to ask for a new one at once.
"""

import json
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any

FOLDER_VARIABLE = "NLWIDGETS_STILLS"
"""The server extension names the folder in this environment variable, which its kernels inherit."""
MARK = "application/x.nlwidgets+json"
"""An output that has this MIME type is ours."""

_PATIENCE_SECONDS = 1.5
_KEPT_SECONDS = 30 * 24 * 3600


class Stills:
    def __init__(self, folder: Path | str) -> None:
        self.folder = Path(folder)

    def mark_stale(self, model_id: str) -> None:
        self._path(model_id, "stale").touch()

    def is_wanted(self, model_id: str) -> bool:
        return self._path(model_id, "wanted").exists()

    def write(self, model_id: str, bundle: dict[str, Any]) -> None:
        draft = self._path(model_id, "draft")
        draft.write_text(json.dumps(bundle), encoding="utf-8")
        draft.replace(self._path(model_id, "json"))
        self._remove(model_id, "stale", "wanted")

    def discard(self, model_id: str) -> None:
        self._remove(model_id, "json", "stale", "wanted")

    def read(self, model_id: str) -> dict[str, Any]:
        """Empty if there is none."""
        try:
            return dict(json.loads(self._path(model_id, "json").read_bytes()))
        except (OSError, ValueError):
            return {}

    def freshen(self, model_ids: Iterable[str]) -> None:
        """Ask for those that are stale, and wait as long as they keep coming. A busy or dead kernel sends none."""
        awaited = list(filter(self._ask, model_ids))
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while awaited and time.monotonic() < deadline:
            time.sleep(0.02)
            if (left := list(filter(self.is_wanted, awaited))) != awaited:
                awaited, deadline = left, time.monotonic() + _PATIENCE_SECONDS

    def prune(self) -> None:
        """Remove what kernels left behind long ago."""
        for path in self.folder.iterdir():
            if path.stat().st_mtime < time.time() - _KEPT_SECONDS:
                path.unlink(missing_ok=True)

    def _ask(self, model_id: str) -> bool:
        try:
            self._path(model_id, "stale").replace(self._path(model_id, "wanted"))
        except OSError:
            return False
        return True

    def _remove(self, model_id: str, *endings: str) -> None:
        for ending in endings:
            self._path(model_id, ending).unlink(missing_ok=True)

    def _path(self, model_id: str, ending: str) -> Path:
        # An id that comes from a notebook must not name a file elsewhere.
        return self.folder / f"{''.join(filter(str.isalnum, model_id))}.{ending}"
