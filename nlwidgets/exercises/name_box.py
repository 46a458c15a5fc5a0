"""The box in which a student gives their name."""

from ipywidgets import Text

from .card import Card


class NameBox(Text):
    def __init__(self, card: Card) -> None:
        super().__init__(description="Your name", placeholder="as on the class list", continuous_update=False)
        self.add_class("nl-name")
        self._saved = ""
        self._card = card
        self.observe(card.guarded(self._save), "value")

    def show(self, name: str) -> None:
        self._saved = name
        self.value = name

    def _save(self) -> None:
        if self.value != self._saved:
            self._card.store.rename(self.value)
