"""The passages of Markdown, R Markdown and Quarto."""

import html
import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.front_matter import front_matter_plugin

from .passages import COMPUTED, Directive, Heading, Kind
from .source import Source, Trouble, enumerate_lines
from .spans import INLINE_CODE, Scanner, Span
from .tex import TexReader
from .tokens import CHILD
from .transcript import Transcript
from .vocabulary import THEOREMS

_BLOCKS = MarkdownIt("commonmark", {"html": False}).use(front_matter_plugin).disable("inline")
_PROSE = MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable(["code", "fence", "reference"])
_STAND_IN = re.compile("\ue000([0-9]+)\ue001")  # for a span, while the prose is parsed
_MARKS: dict[str, tuple[Kind, str]] = {
    "bullet_list_open": ("list", "itemize"),
    "ordered_list_open": ("list", "enumerate"),
    "bullet_list_close": ("end", "list"),
    "ordered_list_close": ("end", "list"),
    "list_item_open": ("item", ""),
    "table_open": ("table", "tabular"),
    "table_close": ("end", "table"),
    "tr_open": ("row", ""),
    "th_open": ("cell", ""),
    "td_open": ("cell", ""),
}
_ADMONITIONS = ("note", "tip", "hint", "important", "warning", "admonition", "dropdown", "margin")
_LOOKS_LIKE_A_FORMULA = re.compile(r"[\s>]*(\$|\\\[|\\begin\{)")
# What authors write to get TeX past Markdown. Each replacement is padded, so that offsets stay.
_ESCAPES = re.compile(rf"{INLINE_CODE}|&(?:lt|gt|amp);|\\[*']|\\_(?![A-Za-z]{{2}})|\\\\")
_BOOKDOWN_LABEL = re.compile(r"\(\\#(eq:[\w/-]+)\)")
_HEADER_FILES = re.compile(r"(?:in[_-]header|before[_-]body|header-includes)\s*:((?:.*)(?:\n[ \t]*(?:-|file:).*)*)")


class MarkdownReader:
    def __init__(self, source: Source, transcript: Transcript, tex: TexReader) -> None:
        self._source, self._transcript, self._tex = source, transcript, tex
        self._divisions: list[str | None] = []  # the sort of theorem that each is
        self._spans: list[Span] = []
        self._at = 0

    def read(self) -> None:
        text = self._source.text
        self._spans = _as_kramdown(text, list(Scanner(text).spans(list(self._blocks()))))
        pieces, starts, done = [], [0], 0  # starts: where each line of the pieces lies in the source
        for number, span in enumerate([*self._spans, Span("code", len(text), len(text))]):
            starts += [done + found.end() for found in re.finditer("\n", text[done : span.start])]
            pieces += [text[done : span.start].replace("\ue000", " "), f"\ue000{number}\ue001" * (span.sort != "code")]
            done = span.end
        heading = None
        for token in _PROSE.parse("".join(pieces)):
            self._at = max(self._at, starts[token.map[0]]) if token.map else self._at
            if token.type in _MARKS:
                self._transcript.mark(*_MARKS[token.type], self._source, self._at)
            elif token.type in ("inline", "html_block"):
                if heading:
                    self._heading(_STAND_IN.sub("", _words(token)), heading)
                else:
                    self._paragraph(_words(token))
            heading = int(token.tag[1]) if token.type == "heading_open" else None

    def _blocks(self) -> Iterator[Span]:
        """Front matter and blocks of code. Some fences hold mathematics, LaTeX or more Markdown."""
        text = self._source.text
        starts = [start for start, _ in enumerate_lines(text)] + [len(text) + 1]
        for token in _BLOCKS.parse(text):
            if token.type not in ("fence", "code_block", "front_matter") or not token.map:
                continue
            (first, last), language = token.map, re.match(r"[\s{=.]*(?:prf:)?([\w-]*)|", token.info)
            start, end = starts[first], starts[min(last, len(starts) - 1)] - 1
            name, is_raw = (language and language[1] or "").lower(), token.info.lstrip().startswith("{")
            body = min(starts[first + 1], end)
            inside = body, max(body, starts[min(first + 1 + token.content.count("\n"), len(starts) - 1)] - 1)
            if token.type == "front_matter":
                self._front_matter(text[:end])
                yield Span("code", start, end)
            elif token.type == "code_block":
                yield from [] if _LOOKS_LIKE_A_FORMULA.match(token.content) else [Span("code", start, end)]
            elif name == "math":
                options = re.compile(r"(?:[ \t]*:(?:label: *(\S+)|\w+:).*\n)*").match(text, *inside)
                assert options
                yield Span("display", start, end, (options.end(), inside[1]), options[1])
            elif is_raw and name in ("latex", "tex") and "=" in token.info:
                yield Span("latex", start, end, inside)
            elif is_raw and (name in THEOREMS or name in _ADMONITIONS):
                yield Span("division", start, body - 1, note=f".{name}")
                yield Span("division", min(inside[1] + 1, end), end, note="")
            elif is_raw and (child := CHILD.search(text, start, end)):
                yield Span("include", start, end, note=child[1])
            else:
                if inside[1] >= end - 1 and last >= len(starts) - 2 and token.content:
                    self._transcript.report(self._source.problem(start, "This block of code is never closed."))
                yield Span("code", start, end)

    def _front_matter(self, text: str) -> None:
        if title := re.search(r"^title:[ \t]*(.*)", text, re.MULTILINE):
            self._at = title.start()
            self._heading(title[1].strip("\"' "), 0)
        for setting in _HEADER_FILES.finditer(text):
            for file in re.finditer(r"(?<![\w./{-])[\w./-]+\.(?:tex|sty)\b", setting[1]):
                self._follow(Span("include", setting.start(1) + file.start(), 0, note=file[0]))
        for span in Scanner(text).spans([]):
            if span.sort == "latex":
                written = text[span.start : span.end].rstrip("\"' ")
                is_escaped = text[span.start - 1] == "\\"  # as YAML's double quotes need
                self._tex.read(self._source, span.start, written.replace("\\\\", " \\") if is_escaped else written)

    def _heading(self, title: str, level: int) -> None:
        title = re.sub(r"\{[#.-][^{}]*\}$", "", " ".join(title.split())).strip()
        if not (self._divisions and self._divisions[-1]):  # there it is the theorem's name
            self._transcript.add(Heading(self._source.file, self._source.line_at(self._at), title, level))

    def _paragraph(self, words: str) -> None:
        for position, part in enumerate(_STAND_IN.split(words)):
            if position % 2 == 0:
                self._transcript.words(part, self._source, self._at)
            elif len(part) < 10 and int(part) < len(self._spans):
                self._follow(span := self._spans[int(part)])
                self._at = span.end
        self._transcript.end_paragraph()

    def _follow(self, span: Span) -> None:
        source, (start, end) = self._source, span.inside
        if span.sort in ("inline", "display"):
            tex, label = _unescaped(source.text, start, end), _BOOKDOWN_LABEL.search(source.text, start, end)
            self._tex.read_formula(source, start, tex, span.sort == "display", label[1] if label else span.note)
        elif span.sort == "latex":
            self._tex.read(source, start, source.text[start:end])
        elif span.sort == "unclosed":
            self._transcript.report(source.problem(span.start, "The formula that starts here is never closed."))
        elif span.sort == "directive":
            self._transcript.add(
                Directive(source.file, source.line_at(span.start), " ".join((span.note or "").split()))
            )
        elif span.sort == "division":
            self._division(span)
        elif span.sort == "include":
            try:
                with self._tex.including(span.note or "", "", source, span.start) as included:
                    if included.file.endswith((".tex", ".sty")):
                        self._tex.read(included)
                    else:
                        MarkdownReader(included, self._transcript, self._tex).read()
            except Trouble as trouble:
                self._transcript.report(trouble.problem)

    def _division(self, span: Span) -> None:
        if names := re.findall(r"(?:^|[\s{#.:])([a-z]+)", span.note or ""):
            self._divisions.append(sort := next((THEOREMS[name] for name in names[:2] if name in THEOREMS), None))
            if sort:
                self._transcript.open_theorem(sort, self._source, span.start)
        elif self._divisions and (sort := self._divisions.pop()):
            self._transcript.close_theorem(sort, self._source, span.start)


def _words(token: Token) -> str:
    if token.type == "html_block":
        return html.unescape(re.sub(r"<[^<>]*>", " ", token.content))
    words, struck = [], 0
    for child in token.children or ():
        struck += (child.type == "s_open") - (child.type == "s_close")
        if not struck:
            words.append(child.content if child.type == "text" else " " * child.type.endswith("break"))
    return "".join(words)


def _unescaped(text: str, start: int, end: int) -> str:
    def plain(found: re.Match[str]) -> str:
        if found[0].startswith("`"):
            return COMPUTED.ljust(len(found[0])) if len(found[0]) > len(COMPUTED) else r"\py{}".ljust(len(found[0]))
        return found[0] if found[0] == "\\\\" else html.unescape(found[0]).lstrip("\\").rjust(len(found[0]))

    tex = _ESCAPES.sub(plain, _BOOKDOWN_LABEL.sub(lambda found: " " * len(found[0]), text[start:end]))
    if "\n" in tex:  # in a quotation each line starts with its marks
        margin = re.compile(r"[ \t>]*").match(text, text.rfind("\n", 0, start - 1) + 1)
        if depth := margin[0].count(">") if margin else 0:
            tex = re.sub(rf"\n(?:[ \t]*>){{1,{depth}}}", lambda found: "\n".ljust(len(found[0])), tex)
    return tex


def _as_kramdown(text: str, spans: list[Span]) -> list[Span]:
    """Jekyll's pages have two dollars around every formula, even around one symbol within a sentence."""
    within = {
        span
        for span in spans
        if span.sort == "display" and text[span.start] == "$" and "\n" not in text[span.start : span.end]
        if text[max(span.start - 2, 0) : span.start].strip() and text[span.start - 1] != "\n"
    }
    has_symbol = any(re.fullmatch(r"\s*\\?\w+\s*", text[slice(*span.inside)]) for span in within)
    return [span._replace(sort="inline") if has_symbol and span in within else span for span in spans]
