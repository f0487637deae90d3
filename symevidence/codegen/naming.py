"""Names for the parts of written code that say what each part is."""

from collections.abc import Iterator, Mapping
from itertools import count

from ..syntax.terms import ONE, Term
from .helpers import is_series, template

_LONGEST = 24
_ROLES = {"add": "total", "mul": "product", "div": "ratio", "pow": "power", "neg": "negative", "sqrt": "root"}


def _described(part: Term, names: Mapping[Term, str]) -> str | None:
    """In words, if it is one operation on inputs."""
    words = ["one" if arg is ONE else names.get(arg) if arg.op == "variable" else None for arg in part.args]
    first, last = words[0], part.args[-1]
    if first and part.op == "add" and len(words) == 2 and last.op == "neg" and last.args[0].op == "variable":
        return f"{first}_minus_{names[last.args[0]]}"
    if first and last is template("2") and part.op in ("pow", "div"):
        return f"{first}_squared" if part.op == "pow" else f"half_{first}"
    if None in words or is_series(part):
        return None
    if joint := {"add": "_plus_", "mul": "_times_", "div": "_over_", "pow": "_to_"}.get(part.op):
        return joint.join(map(str, words))
    return "_".join([(part.name or part.op).lower(), *map(str, words)])


def names_for(part: Term, names: Mapping[Term, str]) -> Iterator[str]:
    """The best first, without end."""
    if (described := _described(part, names)) and len(described) <= _LONGEST:
        yield described
    role = "gap" if part.op == "add" and part.args[-1].op == "neg" and len(part.args) == 2 else _ROLES.get(part.op)
    role = role or ("series" if is_series(part) else (part.name or part.op).lower()) + "_term"
    yield role
    yield from (f"{role}{number}" for number in count(2))
