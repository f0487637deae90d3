"""The author's macros: what each stands for at this point of the document, and what a call of it becomes."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal, NamedTuple

from .source import Source
from .stream import Stream, unbraced
from .tokens import PARAGRAPH, SPACE, Token
from .vocabulary import is_fixed

MAX_EXPANSION = 10_000  # tokens, from one call in the document
NO_VALUE, STARRED, UNSTARRED = r"\NoValue", r"\BooleanTrue", r"\BooleanFalse"


class Parameter(NamedTuple):
    kind: Literal["required", "optional", "star", "delimited", "literal"]
    tokens: Sequence[Token] = ()  # the default, or the delimiter
    brackets: str = "[]"


class Macro(NamedTuple):
    body: Sequence[Token]
    parameters: Sequence[Parameter] = ()
    refusal: str | None = None  # why no call of it can be read

    @property
    def spelling(self) -> list[str]:
        return [token.text for token in self.body]


class Macros:
    def __init__(self) -> None:
        self._meanings: dict[str, Macro | None] = {}
        self._scopes: list[dict[str, Macro | None]] = []  # what to restore at the end of each group
        self._expanded: Counter[tuple[Source, int]] = Counter()

    def get(self, name: str) -> Macro | None:
        return self._meanings.get(name)

    def define(self, name: str, macro: Macro | None, is_global: bool = False) -> None:
        """With no macro, the name is left as it stands wherever it is used."""
        if is_fixed(name):
            return
        if self._scopes and not is_global:
            self._scopes[-1].setdefault(name, self.get(name))
        self._meanings[name] = macro

    def enter(self) -> None:
        self._scopes.append({})

    def leave(self) -> None:
        if self._scopes:
            self._meanings.update(self._scopes.pop())

    def expand(self, call: Token, macro: Macro, stream: Stream) -> None:
        """Replace the call and its arguments, in the stream."""
        if macro.refusal:
            raise call.trouble(macro.refusal)
        stream.last = call
        arguments = _arguments(call, macro, stream)
        end = max(call.end, stream.last.end if stream.last.source is call.source else 0)
        expansion: list[Token] = []
        size, used, body = len(macro.body) + 1, set(), iter(macro.body)
        for token in body:
            if token.text == "#" and (token := next(body, token)).text in arguments:
                expansion += arguments[token.text]
                size += len(arguments[token.text]) * (token.text in used)  # the first copy is no growth
                used.add(token.text)
            else:
                expansion.append(Token(token.text, call.source, call.start, end, token.is_final))
            if size > MAX_EXPANSION:
                break
        self._expanded[call.source, call.start] += size
        if self._expanded[call.source, call.start] > MAX_EXPANSION:
            stream.drop_expansion(call)
            raise call.trouble(self._refuse(call))
        stream.put_back(expansion)

    def _refuse(self, call: Token) -> str:
        """Blame the macro that the document called, and spare its later calls the work."""
        written = call.source.text[call.start : call.start + 100]
        name = max((name for end in range(2, 101) if self.get(name := written[:end])), key=len, default=call.text)
        refusal = f"{name} expands without end, or to more than {MAX_EXPANSION:,} symbols."
        self.define(name, Macro((), refusal=refusal), is_global=True)
        return refusal


def _arguments(call: Token, macro: Macro, stream: Stream) -> dict[str, list[Token]]:
    arguments: list[list[Token]] = []
    for kind, tokens, brackets in macro.parameters:
        mark = [token.text for token in tokens]
        argument: list[Token] | None
        if kind == "literal":
            if all(stream.accept(text) for text in mark if text != SPACE):
                continue
            argument = None
        elif kind == "star":
            argument = call.saying(STARRED if stream.accept("*") else UNSTARRED)
        elif kind == "optional":
            argument = call.saying(*mark) if (given := stream.optional(*brackets)) is None else given
        elif kind == "delimited":
            argument = (found := stream.until(mark, stream.fences or [PARAGRAPH])) and unbraced(found)
        else:
            argument = unbraced(item) if (item := stream.item()) else None
        if argument is None:
            raise call.trouble(f"{call.text} lacks an argument that its definition asks for.")
        arguments.append(argument)
    return {str(number): argument for number, argument in enumerate(arguments, 1)}
