"""The file that says where a notebook's explorers were left. docs/coming-back.md gives its format."""

import json
import logging
from pathlib import Path
from typing import Any

FOLDER_NAME = ".nlwidgets-explorers"
FORMAT, VERSION = "nlwidgets-explorers", 1
MOST_ENTRIES = 500
"""Each edit of a call leaves an entry behind, so the oldest go."""


class PositionsFile:
    """Trouble with the file never stops a lesson: positions then last as long as the kernel."""

    def __init__(self, notebook: Path) -> None:
        self.path = notebook.parent / FOLDER_NAME / f"{notebook.stem}.json"
        self._entries: dict[str, Any] = {}
        self._is_writable = True
        try:
            content = json.loads(self.path.read_bytes())
            self._is_writable = content["version"] <= VERSION
            self._entries = dict(content["explorers"]) if self._is_writable else {}
        except (OSError, ValueError, LookupError, TypeError):
            pass

    def get(self, key: str) -> dict[str, Any]:
        entry = self._entries.get(key)
        return entry if isinstance(entry, dict) and isinstance(entry.get("controls"), dict) else {}

    def put(self, key: str, entry: dict[str, Any]) -> None:
        """An empty entry is removed. Nothing is written until `save`."""
        others = [(other, kept) for other, kept in self._entries.items() if other != key][-MOST_ENTRIES:]
        self._entries = dict([*others, (key, entry)] if entry else others)

    def save(self) -> None:
        if not self._is_writable:
            return
        draft = self.path.with_suffix(".draft")
        try:
            self.path.parent.mkdir(exist_ok=True)
            content = {"format": FORMAT, "version": VERSION, "explorers": self._entries}
            draft.write_text(json.dumps(content, indent=1), encoding="utf-8")
            draft.replace(self.path)
        except OSError as error:
            self._is_writable = False
            logging.getLogger(__name__).warning("Explorers' positions cannot be kept in %s: %s", self.path, error)
