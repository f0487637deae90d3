"""Which branch of a conditional TeX would read, as far as the document itself says."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from .macros import NO_VALUE, STARRED, Macros
from .stream import Stream
from .tokens import SPACE, Token, spelled
from .vocabulary import commands

_UNDEFINED, _EMPTY = commands("undefined @undefined csname"), commands("empty @empty")


def _is_empty(stream: Stream) -> bool:
    return not spelled(stream.argument())


def _ifthen(stream: Stream) -> bool | None:
    test = re.fullmatch(r"\\isempty\{(.*)\}|\\equal\{(.*)\}\{\}|\\equal\{\}\{(.*)\}", spelled(stream.argument()))
    return not any(test.groups()) if test else None


# Commands that take a test and then their branches as arguments: the test, and the answer that each branch is for.
TESTS: dict[str, tuple[Callable[[Stream], bool | None] | str, str]] = {
    r"\ifthenelse": (_ifthen, "TF"),
    r"\ifstrempty": (_is_empty, "TF"),
    r"\ifblank": (_is_empty, "TF"),
    r"\@ifstar": ("*", "TF"),
    r"\@ifnextchar": ("", "TF"),
}
for _ends in ("TF", "T", "F"):
    TESTS[rf"\IfNoValue{_ends}"] = (lambda stream: spelled(stream.argument()) == NO_VALUE, _ends)
    TESTS[rf"\IfValue{_ends}"] = (lambda stream: spelled(stream.argument()) != NO_VALUE, _ends)
    TESTS[rf"\IfBoolean{_ends}"] = (lambda stream: spelled(stream.argument()) == STARRED, _ends)


class Conditionals:
    """Where the answer is not known, both branches are read."""

    def __init__(self, macros: Macros) -> None:
        self._macros = macros
        self._flags = {r"\iftrue": True, r"\iffalse": False}
        self._open: list[bool] = []  # whether each was decided
        self.undecided = 0

    def follow(self, token: Token, stream: Stream, in_math: bool) -> bool:
        """Act on the token if it belongs to a conditional, and say whether it does."""
        name = token.text
        if name == r"\newif":
            self._flags[spelled(stream.argument())] = False
        elif (setting := re.fullmatch(r"\\(.+)(true|false)", name)) and rf"\if{setting[1]}" in self._flags:
            self._flags[rf"\if{setting[1]}"] = setting[2] == "true"
        elif name in TESTS:
            self._choose(token, stream, in_math)
        elif name in (r"\else", r"\fi"):
            if self._open and (name == r"\fi" or self._open[-1]):
                self.undecided -= not self._open.pop()
                if name == r"\else":
                    self._skip(token, stream, r"\fi")
        elif self._opens(name, stream):
            answer = self._answer(name, stream, in_math)
            if answer is not False or self._skip(token, stream, r"\else", r"\fi") == r"\else":
                self._open.append(answer is not None)
                self.undecided += answer is None
            if answer is None and in_math:
                raise token.trouble(f"Only TeX can tell which branch of {name} is printed.")
        else:
            return False
        return True

    @contextmanager
    def apart(self) -> Iterator[None]:
        """What is left open in here does not reach the text that follows."""
        outer, self._open = (self._open, self.undecided), []
        try:
            yield
        finally:
            self._open, self.undecided = outer

    def _opens(self, name: str, stream: Stream) -> bool:
        """Packages add conditionals of both kinds. Those that end without `\\fi` take their test in braces."""
        if name in self._flags:
            return True
        return name.startswith(r"\if") and name != r"\iff" and not self._macros.get(name) and stream.peek() != "{"

    def _answer(self, name: str, stream: Stream, in_math: bool) -> bool | None:
        if name in (r"\ifmmode", r"\ifhmode", r"\ifvmode"):
            return (name == r"\ifmmode") == in_math and name != r"\ifvmode"
        if name == r"\ifdefined":
            return True if self._macros.get(spelled(stream.argument())) else None
        if name not in (r"\if", r"\ifx"):
            return self._flags.get(name)
        first = self._operand(name, stream, stream.single())
        second = self._operand(name, stream, stream.take() if first and first[0][0] != "\\" else stream.single())
        if name == r"\if" and any(text[0] == "\\" for text in first + second) and r"\relax" not in first + second:
            return None
        return None if _UNDEFINED.intersection(first + second) else first == second

    def _operand(self, name: str, stream: Stream, token: Token | None) -> list[str]:
        if token and token.text == r"\detokenize":
            return [SPACE] if spelled(stream.argument()) else self._operand(name, stream, stream.single())
        if token is None or token.text in _EMPTY:
            return []
        return macro.spelling if (macro := self._macros.get(token.text)) else [token.text]

    def _skip(self, opening: Token, stream: Stream, *ends: str) -> str:
        depth = 0
        while token := stream.take():
            if not depth and token.text in ends:
                return token.text
            if token.text == r"\newif":
                stream.single()
            depth += self._opens(token.text, stream) - (token.text == r"\fi")
        raise opening.trouble(f"{opening.text} is never closed by \\fi, so the rest of the file is left out.")

    def _choose(self, token: Token, stream: Stream, in_math: bool) -> None:
        test, ends = TESTS[token.text]
        if isinstance(test, str):  # it looks at what follows its branches
            sought, branches = test or spelled(stream.argument()), [stream.argument() for _ in ends]
            answer: bool | None = stream.accept(sought) if test else stream.peek() == sought
        else:
            answer, branches = test(stream), [stream.argument() for _ in ends]
        if answer is None and in_math:
            raise token.trouble(f"Only TeX can tell which branch of {token.text} is printed.")
        chosen = [part for end, branch in zip(ends, branches, strict=True) if answer != (end == "F") for part in branch]
        stream.put_back(
            chosen if answer is not None else [*token.saying(r"\ifunknown"), *chosen, *token.saying(r"\fi")]
        )
