"""The parts of Markdown that are not Markdown: formulas, code, comments and raw LaTeX.

They are cut out before the prose is parsed, as Jupyter and Pandoc do, since a line of a formula may look like an item
or an underline. The dollar-math plugin would keep no positions, and runs past Quarto's `$$ {#eq-label}`.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from .definitions import DEFINERS
from .tokens import DIRECTIVE
from .vocabulary import DISPLAYS, SKIPPED, THEOREMS

Sort = Literal["inline", "display", "unclosed", "latex", "directive", "include", "division", "code"]


class Span(NamedTuple):
    sort: Sort
    start: int
    end: int
    inside: tuple[int, int] = (0, 0)
    note: str | None = None  # a label, a directive, a file's name, a division's attributes or an opening mark


INLINE_CODE = r"`(?:r|\{\w+\}) [^`\n]*`"
_RAW = "|".join([*(name[1:] for name in DEFINERS), "input", "usepackage", "newtheorem", "(?:sub)*section"])
_INNER = "aligned|split|gathered"  # MathJax sets these without dollars too
_OPENING = re.compile(
    rf"""(?P<ticks>`+) | (?P<comment><!--) | <(?P<element>pre|code|script|style)\b
       | \{{\{{<\s*include\s+"?(?P<include>[^\s">]+)"?\s*>\}}\}}
       | ^[ \t]*:::+(?P<division>[^\n]*)
       | \\begin\{{(?P<environment>(?:{"|".join(sorted(DISPLAYS | SKIPPED))}|{_INNER})\*?)\}}
       | (?P<edge>\\(?:begin|end)\{{(?:{"|".join(THEOREMS)})\}})
       | (?P<raw>\\(?:{_RAW}))(?=\*?[ ]?[\\{{\[])
       | (?P<mark>\$\$|\\\\?[\[(]) | (?P<dollar>\$) | \\[^\n] | \]\([^\s()]{{0,999}}\) | https?://[^\s<>]*""",
    re.VERBOSE | re.MULTILINE,
)
_BREAK = re.compile(r"\n[ \t>]*\n")
_IN_DOLLARS = re.compile(rf"\\(?:text\w*|mbox)\s*\{{[^{{}}]{{0,300}}\}}|{INLINE_CODE}|\\.|(?P<end>[$`]|\n[ \t>]*\n|\Z)")
_LABEL = re.compile(r"[ \t]*(?:\{[ ]*#([\w:.-]+)[^{}\n]{0,200}\}|\(([\w:.-]+)\)(?=[ \t]*$))", re.MULTILINE)
_SENTENCE = re.compile(r"\n[ \t>]*\n[ \t>]*(?:#+ |[*_]*[A-Za-z][a-z]+[*_,:.]*(?: [a-z]{2,}|[ \t]*\n))")


class Scanner:
    def __init__(self, text: str) -> None:
        self._text = text
        self._absent: set[str] = set()  # closing marks that the rest of the text lacks
        self._breaks = [found.start() for found in _BREAK.finditer(text)] + [len(text)]
        self._ticks: defaultdict[str, list[int]] = defaultdict(list)
        for found in re.finditer("`+", text):
            self._ticks[found[0]].append(found.start())

    def spans(self, blocks: Sequence[Span]) -> Iterator[Span]:
        """All spans in order, with those of the blocks that do not lie within another span."""
        at, found = 0, _OPENING.search(self._text)
        for block in [*blocks, Span("code", len(self._text), len(self._text))]:
            while found and found.start() < block.start:
                span = self._span(found)
                at = span.end if span else found.end()
                yield from [span] if span else []
                found = _OPENING.search(self._text, at)
            if block.start >= at:
                yield block
                at = block.end
                if found and found.start() < at:
                    found = _OPENING.search(self._text, at)

    def _paragraph_end(self, at: int) -> int:
        return self._breaks[bisect_left(self._breaks, at)]

    def _find(self, closing: str, at: int) -> int | None:
        if closing not in self._absent and (found := self._text.find(closing, at)) >= 0:
            return found
        self._absent.add(closing)
        return None

    def _span(self, found: re.Match[str]) -> Span | None:
        kind, start, end = found.lastgroup, found.start(), found.end()
        if kind == "ticks":
            runs = self._ticks[found[0]]
            closing = next(iter(runs[(later := bisect_left(runs, end)) : later + 1]), len(self._text))
            is_closed = closing < self._paragraph_end(end) or len(found[0]) > 2 and closing < len(self._text)
            return Span("code", start, closing + len(found[0])) if is_closed else None
        if kind == "comment" and (stop := self._find("-->", end)) is not None:
            said = DIRECTIVE.match(self._text[end:stop].strip("-"))
            return Span("directive" if said else "code", start, stop + 3, note=said[1] if said else None)
        if kind == "element" and (stop := self._find(mark := f"</{found[kind]}>", end)) is not None:
            return Span("code", start, stop + len(mark))
        if kind in ("include", "division"):
            return Span("include" if kind == "include" else "division", start, end, note=found[kind])
        if kind in ("edge", "raw"):
            end = end if kind == "edge" else self._end_of_raw(end)
            return Span("latex", start, end, (start, end))
        if kind == "environment":
            return self._environment(found)
        return self._marked(found) if kind == "mark" else self._in_dollars(start) if kind == "dollar" else None

    def _end_of_raw(self, at: int) -> int:
        """The end of the first line on which no brace is open."""
        depth, stop = 0, self._paragraph_end(at)
        for found in re.compile(r"\\.|[{}]|\n(?![ \t]*\{)").finditer(self._text, at, stop):
            depth += (found[0] == "{") - (found[0] == "}")
            if found[0] == "\n" and depth <= 0:
                return found.start()
        return stop

    def _environment(self, found: re.Match[str]) -> Span:
        name, start = found["environment"], found.start()
        span = self._closed(found, closing := rf"\end{{{name}}}", is_code := name.rstrip("*") in SKIPPED)
        if span.sort == "unclosed":
            return span
        return Span("code" if is_code else "display", start, span.end, (start, span.inside[1] + len(closing)))

    def _closed(self, found: re.Match[str], closing: str, may_hold_prose: bool = False) -> Span:
        """A display may hold empty lines, but not a paragraph of prose or its own opening mark."""
        start, inside = found.span()
        marks = re.compile(f"({re.escape(closing)})|{re.escape(found[0])}|" + r"\\\\|\\\$")
        stop = next((m for m in marks.finditer(self._text, inside) if m[1] or m[0] == found[0]), None)
        if stop and stop[1] and (may_hold_prose or not _SENTENCE.search(self._text, inside, stop.start())):
            label = _LABEL.match(self._text, stop.end())
            name = label[1] or label[2] if label else None
            return Span("display", start, (label or stop).end(), (inside, stop.start()), name)
        return Span("unclosed", start, min(self._paragraph_end(inside), stop.start() if stop else len(self._text)))

    def _marked(self, found: re.Match[str]) -> Span | None:
        span = self._closed(found, found[0].replace("[", "]").replace("(", ")"))
        if span.sort == "unclosed":  # a bracket may merely be escaped
            return span if found[0] == "$$" or self._text.startswith("\n", found.end()) else None
        return span._replace(sort="inline") if found[0].endswith("(") else span

    def _in_dollars(self, start: int) -> Span | None:
        text = self._text
        if quoted := re.compile(r"\$`(?!r |\{\w+\} )([^`]+)`\$").match(text, start):  # as GitHub allows
            return Span("inline", start, quoted.end(), quoted.span(1))
        closing = next(found for found in _IN_DOLLARS.finditer(text, start + 1) if found["end"] is not None)
        inside, before, after = (
            text[start + 1 : closing.start()],
            text[start - 1 : start],
            text[closing.end() : closing.end() + 1],
        )
        if closing[0] != "$" or not inside.strip():
            return None
        has_words = " " in inside and not re.search(r"[\\=<>]", inside)
        is_price = inside[0].isdigit() and (after.isdigit() or has_words and (after.isalpha() or inside[-1] == " "))
        is_member = before.isalnum() and after.isalpha() and " " in inside and "\\" not in inside  # R's data$x
        return None if is_price or is_member else Span("inline", start, closing.end(), (start + 1, closing.start()))
