"""Tokens to a tree. What is written side by side stays a flat `run`, since only the context can tell what it means."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

from .fences import ENDS_OPERAND
from .tokens import Token, Unreadable

MAX_TOKENS = 3000
_GRAMMAR = """
?list:     chain (COMMA chain)*
?chain:    sum (REL sum)*
?sum:      SIGN? run (SIGN run)*
?run:      (item | operator)+
operator:  TIMES | SLASH | UNARY
?item:     atom | item script -> scripted | item PRIME -> primed | item BANG -> factorial
script:    (SUB | SUP) group
?atom:     leaf | group | fence | fraction | accent | cases
leaf:      NUMBER | LETTER | WORD | BIG | DOTS | INFINITY | EVALUATE
group:     LBRACE list (INFIX list)? RBRACE
fence:     OPEN list CLOSE
fraction:  FRAC group group
accent:    ACCENT group
cases:     BEGIN (sum AMP list ROW)+ END
%declare COMMA REL SIGN TIMES SLASH UNARY PRIME BANG SUB SUP NUMBER LETTER WORD BIG DOTS INFINITY EVALUATE
%declare LBRACE RBRACE INFIX OPEN CLOSE FRAC ACCENT BEGIN END AMP ROW
"""


class Node(NamedTuple):
    """A `list`, `chain` or `sum` has its separators, relations or signs as text. A `scripted` has a base, a subscript
    and a superscript, and its primes as text."""

    kind: str
    text: str = ""
    parts: tuple[Node, ...] = ()

    def walk(self) -> Iterator[Node]:
        yield self
        for part in self.parts:
            yield from part.walk()

    @property
    def items(self) -> tuple[Node, ...]:
        return self.parts if self.kind == "run" else (self,)

    @property
    def entries(self) -> tuple[Node, ...]:
        return self.parts if self.kind == "list" else (self,)

    @property
    def scripts(self) -> tuple[Node, Node, Node]:
        return (self.parts[0], self.parts[1], self.parts[2]) if self.kind == "scripted" else (self, NOTHING, NOTHING)

    @property
    def primes(self) -> int:
        return len(self.text) if self.kind == "scripted" else 0


NOTHING = Node("nothing")


def run_of(items: Sequence[Node]) -> Node:
    if not items:
        raise Unreadable("an operator has nothing to act on")
    return Node("run", "", tuple(items)) if items[1:] else items[0]


def scripted(base: Node, below: Node = NOTHING, above: Node = NOTHING, primes: int = 0) -> Node:
    is_bare = below is NOTHING and above is NOTHING and not primes
    return base if is_bare else Node("scripted", "'" * primes, (base, below, above))


def tree(tokens: Sequence[Token]) -> Node:
    import lark

    if len(tokens) > MAX_TOKENS:
        raise Unreadable("it is too long")
    parser, last, inside_cases = _parser().parse_interactive(), "", 0
    try:
        for token in tokens:
            inside_cases += (token.kind == "BEGIN") - (token.kind == "END")
            if token.kind == "BEGIN" and token.text != "cases":
                raise Unreadable("matrices are not read")
            if token.kind == "FAULT":
                raise Unreadable(token.text)
            if token.kind == "GAP" or token.kind in ("AMP", "ROW") and not inside_cases:
                continue
            is_unary = token.kind == "SIGN" and last in ("TIMES", "SLASH", "SIGN")
            parser.feed_token(lark.Token("UNARY" if is_unary else token.kind, token.text))
            last = token.kind
        found: Node = parser.feed_eof(lark.Token("", ""))
    except lark.UnexpectedToken as error:
        kind, text = error.token.type, str(error.token)
        is_unfinished = kind == "$END" and last not in ENDS_OPERAND
        raise Unreadable(
            f"'{text}' is not understood here"
            if text and kind != "CLOSE"
            else "it is unfinished"
            if is_unfinished
            else "its brackets do not balance"
        ) from None
    return found


def _with_script(item: Node, below: Node = NOTHING, above: Node = NOTHING, primes: int = 0) -> Node:
    base, old_below, old_above = item.scripts
    if old_above is not NOTHING and above is not NOTHING or old_below is not NOTHING and below is not NOTHING:
        return scripted(item, below, above, primes)
    below, above = (old if new is NOTHING else new for old, new in ((old_below, below), (old_above, above)))
    return scripted(base, below, above, primes + item.primes)


def _separated(kind: str, parts: list[Any]) -> Node:
    return Node(kind, " ".join(parts[1::2]), tuple(parts[::2]))


class _Builder:
    """One method for each rule of the grammar."""

    def chain(self, parts: list[Any]) -> Node:
        return _separated("chain", parts)

    def sum(self, parts: list[Any]) -> Node:
        signed: list[Any] = ["+", *parts] if isinstance(parts[0], Node) else parts
        return Node("sum", "".join(signed[::2]), tuple(signed[1::2]))

    def run(self, parts: list[Any]) -> Node:
        return run_of(parts)

    def operator(self, parts: list[Any]) -> Node:
        return Node(parts[0].type.lower(), str(parts[0]))

    leaf = operator

    def script(self, parts: list[Any]) -> dict[str, Node]:
        return {"below" if parts[0].type == "SUB" else "above": parts[1]}

    def scripted(self, parts: list[Any]) -> Node:
        return _with_script(parts[0], **parts[1])

    def primed(self, parts: list[Any]) -> Node:
        return _with_script(parts[0], primes=1)

    def factorial(self, parts: list[Any]) -> Node:
        return Node("factorial", "", (parts[0],))

    def group(self, parts: list[Any]) -> Node:
        if len(parts) == 3:
            return Node(*parts[1])
        return Node("fraction", "binomial" if parts[2] == "choose" else "div", (parts[1], parts[3]))

    def fence(self, parts: list[Any]) -> Node:
        opening, closing = str(parts[0]), str(parts[2])
        return Node("fence", opening if opening == closing else opening + closing, (parts[1],))

    def fraction(self, parts: list[Any]) -> Node:
        return Node("fraction", str(parts[0]), tuple(parts[1:]))

    def accent(self, parts: list[Any]) -> Node:
        base, below, above = parts[1].scripts
        if above is NOTHING and not parts[1].primes:  # the accent may cover the subscript or not
            return scripted(Node("accent", str(parts[0]), (base,)), below)
        return Node("accent", str(parts[0]), (parts[1],))

    def cases(self, parts: list[Any]) -> Node:
        return Node("cases", "", tuple(part for part in parts if isinstance(part, Node)))

    def list(self, parts: Any) -> Node:
        return _separated("list", parts)


@cache
def _parser() -> Any:
    import lark

    class Given(lark.lexer.Lexer):
        """The tokens are fed in one by one."""

        def __init__(self, _: Any) -> None: ...

        def lex(self, *_: Any) -> Iterator[Any]:
            return iter(())

    return lark.Lark(
        _GRAMMAR, start="list", parser="lalr", lexer=Given, transformer=_Builder(), maybe_placeholders=False
    )
