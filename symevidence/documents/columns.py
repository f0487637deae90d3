"""Which columns of a table are set as mathematics, as by `>{$}c<{$}`."""

from collections.abc import Mapping, Sequence

from .stream import Allowance, Stream
from .tokens import Token, spelled

_MOST_COLUMNS = 200


def math_columns(specification: Sequence[Token], types: Mapping[str, bool]) -> list[bool]:
    """`types` says the same of the author's own kinds of column."""
    stream, columns, is_math = Stream(iter(specification), Allowance()), list[bool](), False
    while len(columns) < _MOST_COLUMNS and (token := stream.single()):
        if token.text == "*":
            count, repeated = spelled(stream.argument()), stream.argument()
            stream.put_back(repeated * (int(count) if count.isdecimal() and len(count) < 3 else 1))
        elif token.text == ">":
            is_math |= any(part.text in ("$", r"\(", r"\begin{math}") for part in stream.argument())
        elif token.text in "<@!":
            stream.argument()
        elif token.text == "{":  # such as a width
            stream.until(["}"], ())
        elif token.text.isalpha():
            columns.append(is_math or types.get(token.text, False))
            is_math = False
            stream.optional()
    return columns
