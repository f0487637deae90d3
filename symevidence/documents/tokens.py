"""TeX's tokens, each with its place. Comments, verbatim text and code chunks end here."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from .passages import COMPUTED, Problem
from .source import Source, Trouble

SPACE, PARAGRAPH = " ", "\n\n"
DIRECTIVE = re.compile(r"[%\s]*symevidence\s*:(.*)", re.IGNORECASE | re.DOTALL)
CHILD = re.compile(r"""\bchild\s*[=:]\s*["']([^"'\n]+)["']""")  # knitr's way to include a file

_TOKEN = re.compile(
    r"""(?P<chunk>(?<![^\n])[ \t]*<<[^\n]*>>=[^\n]*)
      | (?P<code>\\(?:Sexpr|rinline|py)(?=\{))
      | (?P<verbatim>\\(?:[vV]erb\*?|lstinline(?:\[[^]\n]{0,200}\])?|mintinline\{\w+\}|url|path|href|nolinkurl)
            (?:\{[^}\n]{0,999}\}|(?P<mark>[^\w\s{}\[\\])[^\n]{0,999}?(?P=mark)))
      | \\(?P<edge>begin|end)\s*\{(?P<environment>[\w*@:-]+)\}
      | \\[A-Za-z@]+ | \\\S | (?P<tie>\\(?=\s))
      | (?P<comment>%[^\n]*)(?:\n(?![ \t]*(?:\n|<<))[ \t]*)?
      | (?P<blank>\s*\n|[^\S\n]+)
      | [A-Za-z]{1,32} | .""",
    re.VERBOSE,
)
_CHUNK_END = re.compile(r"^[ \t]*@[ \t]*(?:%.*)?$|^@ .*", re.MULTILINE)
_BRACE_OR_BREAK = re.compile(r"[{}]|\n\s*\n|\Z")


class Token(NamedTuple):
    """A command, the edge of an environment, a run of letters, one other character, white space or a directive."""

    text: str
    source: Source
    start: int  # what a macro puts in has the place of its call
    end: int
    is_final: bool = False  # it has its standard meaning, whatever the author defines later

    @property
    def is_command(self) -> bool:
        return self.text[0] == "\\"

    @property
    def is_directive(self) -> bool:
        return self.text[0] == "%"

    @property
    def is_blank(self) -> bool:
        return self.text in (SPACE, PARAGRAPH) or self.is_directive

    def saying(self, *texts: str) -> list["Token"]:
        return [Token(text, self.source, self.start, self.end) for text in texts]

    def trouble(self, message: str) -> Trouble:
        return Trouble(self.source, self.start, message)


def spelled(tokens: Iterable[Token]) -> str:
    return "".join(token.text for token in tokens if not token.is_directive).strip()


def tokenize(
    source: Source, start: int, text: str, is_skipped: Callable[[str], bool], report: Callable[[Problem], None]
) -> Iterator[Token]:
    """The tokens of `text`, which stands at `start` in the source. `is_skipped` tells of an environment."""
    at = 0
    while found := _TOKEN.match(text, at):
        kind, words, at = found.lastgroup, [found[0]], found.end()
        if kind == "blank":
            words = [PARAGRAPH if found[0].count("\n") > 1 else SPACE]
        elif kind == "tie":
            words = ["\\ "]
        elif kind == "comment":
            words = [f"%{said[1].strip()}"] if (said := DIRECTIVE.match(found["comment"])) else []
        elif kind == "verbatim":
            words = []
        elif kind == "code":
            words, at = [COMPUTED], _end_of_code(text, at)
        elif kind == "chunk":
            words = ["\\input", "{", *child[1], "}"] if (child := CHILD.search(found[0])) else [COMPUTED]
            if not (end := _CHUNK_END.search(text, at)):
                report(source.problem(start + found.start(), "This code chunk is never closed by '@'."))
            at = end.end() if end else len(text)
        elif kind == "environment":
            words = [f"\\{found['edge']}{{{(name := found['environment'])}}}"]
            if found["edge"] == "begin" and is_skipped(name.rstrip("*")):
                if not (end := re.compile(rf"\\end\s*\{{{re.escape(name)}\}}").search(text, at)):
                    report(source.problem(start + found.start(), f"{words[0]} is never closed."))
                words, at = [SPACE], end.end() if end else len(text)
        for word in words:
            yield Token(word, source, start + found.start(), start + at)


def _end_of_code(text: str, at: int) -> int:
    depth = 0
    for found in _BRACE_OR_BREAK.finditer(text, at):
        depth += 1 if found[0] == "{" else -1
        if not depth or found[0] not in ("{", "}"):
            break
    return found.end() if found[0] == "}" else found.start()
