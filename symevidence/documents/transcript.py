"""Writing down a document's passages as a reader meets them."""

import re

from .passages import Document, Heading, Kind, Passage, Problem, Prose
from .source import Source
from .vocabulary import THEOREMS

_SORTS = "|".join(sorted({sort.capitalize() for sort in THEOREMS.values()}))
_LEAD_IN = re.compile(rf"\s*({_SORTS})(?: of \w+)?(?: [A-Z]?[\d.]*\d)?(?: \([^()]*\))? ?[.:]\s*")


class Transcript:
    def __init__(self, file: str) -> None:
        self.document = Document(file)
        self.is_muted = False  # as in a preamble
        self._words: list[str] = []
        self._place = file, 1
        self._starts_paragraph = True
        self._problems: set[Problem] = set()

    def words(self, text: str, source: Source, offset: int) -> None:
        if not self.is_muted:
            if not self._words:
                self._place = source.file, source.line_at(offset)
            self._words.append(text)

    def end_paragraph(self) -> None:
        if self._words or not self._starts_paragraph:
            self._write("\n\n")
        self._starts_paragraph = True

    def add(self, passage: Passage) -> None:
        self._write()
        if not self.is_muted:
            self.document.passages.append(passage)
            self._starts_paragraph = isinstance(passage, Heading)

    def mark(self, kind: Kind, text: str, source: Source, offset: int) -> None:
        self.add(Heading(source.file, source.line_at(offset), text, kind=kind))

    def open_theorem(self, sort: str, source: Source, offset: int) -> None:
        self.mark("proof" if sort == "proof" else "theorem", sort, source, offset)

    def close_theorem(self, sort: str, source: Source, offset: int) -> None:
        self.mark("end", "proof" if sort == "proof" else "theorem", source, offset)

    def report(self, problem: Problem) -> None:
        if problem not in self._problems:
            self._problems.add(problem)
            self.document.problems.append(problem)

    def _write(self, ending: str = "") -> None:
        text, passages = re.sub(r"\s+", " ", "".join(self._words)), self.document.passages
        if not self._words and passages:
            self._place = passages[-1].file, passages[-1].line
        self._words = []
        if self._starts_paragraph and (lead := _LEAD_IN.match(text)):  # a theorem that is marked by its type alone
            sort, text = lead[1].lower(), text[lead.end() :]
            passages.append(Heading(*self._place, sort, kind="proof" if sort == "proof" else "theorem"))
        text = text.lstrip() if self._starts_paragraph else text
        if text or ending and not self._starts_paragraph:
            passages.append(Prose(*self._place, text.rstrip() + ending if ending else text))
