"""The one widget behind a question or the progress panel. Python writes its HTML, and browser/ holds its scripts."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from anywidget import AnyWidget
from ipywidgets import Widget, widget_serialization
from traitlets import Dict, Unicode

from ..base.errors import InputError
from ..base.notes import counted
from ..charts.lifetime import Owner, close_all
from ..charts.light import Light
from ..charts.liveness import with_liveness
from ..charts.markup import paragraph
from ..charts.shown import Shown
from ..charts.style import css
from .answers.copy import browser_copy, file_labels
from .answers.record import MAX_BYTES, Answers, Damaged, NewerFormat, identity
from .answers.store import Store
from .frames import region

_BROWSER = Path(__file__).with_name("browser")
_is_unseen = ContextVar("is_unseen", default=False)


@contextmanager
def unseen() -> Iterator[None]:
    """Cards built in this block are only to be read, so the browser is not told of them."""
    token = _is_unseen.set(True)
    try:
        yield
    finally:
        _is_unseen.reset(token)


class Card(Shown, Owner, Light, AnyWidget):  # type: ignore[misc]  # Shown gives the bundle alone.
    """Shows `frame`, what is wrong with the answers file, and any exception in an action."""

    _esm = with_liveness(*(_BROWSER / f"{name}.js" for name in ("keeping", "rescue", "entries", "card")))
    _css = css() + (_BROWSER / "style.css").read_text(encoding="utf-8")

    frame = Unicode().tag(sync=True)
    regions = Dict().tag(sync=True)
    parts = Dict().tag(sync=True, **widget_serialization)
    fields = Dict().tag(sync=True)
    file = Dict(None, allow_none=True).tag(sync=True)

    error = _news = ""

    def __init__(self, store: Store, frame: str, kind: str, **traits: Any) -> None:
        self.store = store
        alerts = region("alerts", 'aria-live="polite"')
        file = store.path and file_labels(store.path, store.read())
        super().__init__(frame=frame + alerts, file=file, _dom_classes=["nl", "nl-card", kind], **traits)
        self.on_msg(lambda _, message, __: self.act(**message))
        store.watchers.add(self)

    def open(self) -> None:
        """The first message to the browser holds everything, so the card never appears half made."""
        self.answers_changed(None)
        if not _is_unseen.get():
            super().open()

    def answers_changed(self, question: str | None) -> None:
        raise NotImplementedError

    def act(self, action: str, request: str | None = None, **details: Any) -> None:
        """Do what the browser asks. It waits for a reply to a `request`."""
        with self.hold_sync():
            if action not in ("edit", "refresh"):
                self.error = self._news = ""
            with self.guarded():
                getattr(self, f"on_{action}")(**details)
        if request:
            self.send({"reply": request})

    @contextmanager
    def guarded(self) -> Iterator[None]:
        """Unguarded, an exception would show a student nothing at all."""
        try:
            yield
        except InputError as error:
            self.error = str(error)
        except Exception as error:
            self.error = f"{type(error).__name__}: {error}"
            self.log.exception("A card's action failed")
        self.show()

    def show(self, **regions: str) -> None:
        notices = [paragraph(notice, "note") for notice in self.store.notices]
        own = [paragraph(text, kind) for text, kind in ((self._news, "good"), (self.error, "error")) if text]
        self.regions = self.regions | regions | {"alerts": "".join([*notices, *own])}

    def put(self, name: str, widget: Widget) -> None:
        """Show a widget in the part of this name, and close the one that was there."""
        earlier, self.parts = self.parts.get(name), self.parts | {name: widget}
        close_all([earlier] if earlier else [], spare=[widget])

    def send_copy(self) -> None:
        """Give the browser the file as it stands, so that the answers outlive this server."""
        if self.store.path:
            self.send({"copy": browser_copy(self.store.path, self.store.read)})

    def on_refresh(self) -> None:
        self.store.catch_up()
        self.send_copy()

    def on_sign(self, field: str, text: str) -> None:
        (self.store.rename if field == "name" else self.store.identify)(text)
        self.send_copy()

    def on_restore(self, text: str) -> None:
        self._restore(text.encode(errors="replace"))

    def _restore(self, content: bytes) -> int:
        if len(content) > MAX_BYTES:
            raise InputError(f"That file is larger than {MAX_BYTES // 10**6} MB, so it is not an answers file.")
        try:
            theirs = Answers.from_bytes(content)
        except (Damaged, NewerFormat) as error:
            raise InputError(f"That file was not restored, because {error}. Your answers are as they were.") from None
        mine = self.store.read()
        self.store.merge(theirs)
        added = len(self.store.read().events) - len(mine.events)
        self._news = f"Restored {counted(added, 'new record')} of attempts, hints and solutions."
        if mine.name and theirs.name and identity(mine.name) != identity(theirs.name):
            self._news += f" That file has the name {theirs.name}; yours stays {mine.name}."
        self.show()
        self.send_copy()
        return added

    def close(self) -> None:
        if store := vars(self).get("store"):
            store.watchers.discard(self)
        super().close()
        close_all(list(self.parts.values()))  # Those of an unseen card, which was never open.
