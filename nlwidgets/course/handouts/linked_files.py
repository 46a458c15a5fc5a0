"""Put the pictures and files that a lesson refers to inside its page, so that the page can travel alone."""

import base64
import html
import mimetypes
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import quote, unquote

from markupsafe import Markup

MAX_BYTES = 50_000_000
_REFERENCE = re.compile(
    r"""(?P<start><(?P<tag>a|img|source|video|audio|embed|iframe)\b[^<>]*?\s(?:src|href))\s*=\s*"""
    r"""(?P<address>"[^"]*"|'[^']*'|[^\s>]+)""",
    re.IGNORECASE,
)


@dataclass
class LinkedFiles:
    """Files are looked for in each of `folders`. `pages` maps each exported notebook's name to its page's."""

    folders: Sequence[Path]
    pages: Mapping[str, str]
    problems: list[str] = field(default_factory=list)

    def embedded(self, markup: str, attachments: Mapping[str, Any]) -> Markup:
        def replaced(match: re.Match[str]) -> str:
            address = html.unescape(match["address"].strip("\"'"))
            name, _, fragment = address.partition("#")
            path, download = PurePosixPath(unquote(name.partition("?")[0])), Markup()
            if bundle := attachments.get(unquote(address).removeprefix("attachment:")):
                address = "data:{};base64,{}".format(*next(iter(bundle.items())))
            elif (
                not name or re.match(r"//|[a-zA-Z][\w+.-]*:", name) or str(path) in ("index.html", *self.pages.values())
            ):
                return match[0]
            elif str(path) in self.pages:
                address = quote(self.pages[str(path)]) + (f"#{fragment}" if fragment else "")
            elif (content := self._content(path)) is not None:
                kind = mimetypes.guess_type(path.name)[0] or "application/octet-stream"
                address = f"data:{kind};base64,{base64.b64encode(content).decode()}"
                if match["tag"].lower() == "a":  # Browsers save a data: address, but will not go to one.
                    download = Markup(' download="{}"').format(path.name)
            return f'{match["start"]}="{html.escape(address)}"{download}'

        return Markup(_REFERENCE.sub(replaced, markup))

    def _content(self, path: PurePosixPath) -> bytes | None:
        found = next((folder / path for folder in self.folders if (folder / path).is_file()), None)
        if path.suffix == ".ipynb":
            cause = "it is not among the exported notebooks, and may hold solutions"
        elif found is None:
            cause = "there is no such file"
        elif found.stat().st_size > MAX_BYTES:
            cause = f"it is larger than {MAX_BYTES // 10**6} MB"
        else:
            return found.read_bytes()
        self.problems.append(f"{path} is not in the page, because {cause}.")
        return None
