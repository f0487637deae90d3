"""Taking tokens as TeX does: one by one, or as the arguments of a command."""

from collections.abc import Container, Iterator, Sequence

from ..errors import InputError
from .tokens import PARAGRAPH, Token

UNCLOSED_BRACE = "This '{' is never closed."
UNOPENED_BRACE = "This '}' closes nothing."


class Allowance:
    """How many tokens may yet be read again. It grows with the text, so the time to read is linear in its length."""

    def __init__(self) -> None:
        self._left = 300_000

    def add_for(self, text: str) -> None:
        self._left += 5 * len(text)

    def spend(self, amount: int, at: Token) -> None:
        self._left -= amount
        if self._left < 0:
            file, line, _ = at.source.problem(at.start, "")
            raise InputError(f"{file}:{line}: The macros and braces up to here expand to too much text to be read.")


class Stream:
    def __init__(self, tokens: Iterator[Token], allowance: Allowance) -> None:
        self._tokens, self._allowance = tokens, allowance
        self._pending: list[Token] = []  # the next is last
        self._unclosed: set[Token] = set()
        self.fences: Container[str] = ()  # what no argument may hold
        self.last: Token | None = None  # the end of the last argument

    def take(self) -> Token | None:
        return self._pending.pop() if self._pending else next(self._tokens, None)

    def put_back(self, tokens: Sequence[Token]) -> None:
        if tokens:
            self._allowance.spend(len(tokens), tokens[0])
            self._pending += reversed(tokens)

    def drop_expansion(self, call: Token) -> None:
        self._allowance.spend(len(self._pending), call)
        self._pending = [token for token in self._pending if (token.source, token.start) != (call.source, call.start)]

    def close(self) -> None:
        self._tokens, self._pending = iter(()), []

    def peek(self) -> str:
        """What comes after any blanks, within the paragraph."""
        seen = []
        while token := self.take():
            seen.append(token)
            if not token.is_blank or token.text == PARAGRAPH:
                break
        self.put_back(seen)
        return token.text if token else ""

    def accept(self, text: str) -> bool:
        if self.peek() != text:
            return False
        self.single()
        return True

    def single(self) -> Token | None:
        """The next command or character, after any blanks. Directives on the way stay in the stream."""
        directives = []
        while (token := self.take()) and token.is_blank:
            directives += [token] * token.is_directive
        if token and len(token.text) > 1 and not token.is_command:
            self.put_back([token._replace(text=token.text[1:], start=min(token.start + 1, token.end - 1))])
            token = token._replace(text=token.text[0])
        self.put_back(directives)
        self.last = token or self.last
        return token

    def item(self) -> list[Token]:
        """One argument with its braces, or nothing if none can follow."""
        if self.peek() in ("", "}", "$") or self.peek() in self.fences or not (first := self.single()):
            return []
        if first.text != "{":
            return [first]
        if first in self._unclosed or (rest := self.until(["}"], self.fences)) is None:
            self._unclosed.add(first)
            self.put_back([first])
            raise first.trouble(UNCLOSED_BRACE)
        return [first, *rest, self.last or first]

    def argument(self) -> list[Token]:
        return unbraced(self.item())

    def optional(self, opening: str = "[", closing: str = "]") -> list[Token] | None:
        if self.peek() != opening or not (first := self.single()):
            return None
        if (inside := self.until([closing], self.fences or [PARAGRAPH])) is None:
            self.put_back([first])
            return None
        return unbraced(inside)

    def until(self, mark: Sequence[str], fences: Container[str]) -> list[Token] | None:
        """All before the mark, which must stand outside braces. If there is no such mark, nothing is taken."""
        taken: list[Token] = []
        opened: list[Token] = []
        while token := self.take():
            taken.append(token)
            if not opened and token.text == mark[-1] and [seen.text for seen in taken[-len(mark) :]] == list(mark):
                self.last = token
                return taken[: -len(mark)]
            if token.text in fences or token in self._unclosed or token.text == "}" and not opened:
                break
            if token.text == "{":
                opened.append(token)
            elif token.text == "}":
                opened.pop()
        self._unclosed.update(opened)  # so that the search is not repeated for each
        self.put_back(taken)
        return None


def unbraced(tokens: list[Token]) -> list[Token]:
    depth = 0
    for position, token in enumerate(tokens, 1):
        depth += (token.text == "{") - (token.text == "}")
        if not depth:
            return tokens[1:-1] if position == len(tokens) > 1 else tokens
    return tokens
