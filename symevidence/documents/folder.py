"""The files that a document may include: those in its folder, and those that the user names."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from ..errors import InputError
from ..files import open_text
from .source import Source

MAX_CHARACTERS = 10_000_000  # of a document with all that it includes
MAX_DEPTH, MAX_INCLUSIONS = 20, 1000


def text_of(path: str | Path, most: int = MAX_CHARACTERS) -> str:
    with open_text(path) as file:
        text = file.read(most + 1)
    if len(text) > most:
        raise InputError(f"'{path}' is too long: a document may have {most:,} characters.")
    if "\0" in text:
        raise InputError(f"'{path}' is not text, or its encoding cannot be read. Save it as UTF-8.")
    return text


def real(path: str | Path) -> Path:
    """With every link followed. Unlike `resolve`, it takes a circle of links calmly."""
    return Path(os.path.realpath(path))


class Folder:
    def __init__(self, document: Path, named: Iterable[str | Path]) -> None:
        self._root, self._named = document.parent, set(map(real, named))
        self._open = [document]
        self._count = self._characters = 0
        self.included: set[Path] = set()

    def find(self, name: str, suffix: str) -> Path | None:
        """TeX looks beside the main file. Other tools look beside the one that includes."""
        places = (home / file for home in (self._root, self._open[-1].parent) for file in (name + suffix, name))
        return next((Path(os.path.normpath(place)) for place in places if os.path.isfile(place)), None)

    @contextmanager
    def including(self, name: str, suffix: str) -> Iterator[Source]:
        path = self.find(name, suffix)
        target = real(path or self._root / name)
        if not target.is_relative_to(real(self._root)) and not (path and target in self._named):
            raise InputError(
                f"'{name}' lies outside the document's folder, so it is not read. To allow it, name it as a file too."
            )
        if path is None:
            raise InputError(f"The included file '{name}' is missing.")
        if target in map(real, self._open):
            raise InputError(f"'{name}' includes itself, so it is not read again.")
        if len(self._open) > MAX_DEPTH:
            raise InputError(f"'{name}' is not read: files may include each other {MAX_DEPTH} deep.")
        if self._count >= MAX_INCLUSIONS or self._characters > MAX_CHARACTERS:
            limits = f"{MAX_INCLUSIONS:,} files and {MAX_CHARACTERS:,} characters"
            raise InputError(f"'{name}' is not read: a document may include {limits}.")
        self._count += 1
        source = Source(str(path), text_of(path))
        self._characters += len(source.text)
        self.included.add(target)
        self._open.append(path)
        try:
            yield source
        finally:
            self._open.pop()
