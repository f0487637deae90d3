"""Parameters of the code that are formulas in the reference's inputs, as in --map "n=n1 + n2"."""

import math
from collections.abc import Mapping
from functools import partial

from ..errors import InputError, suggestion
from ..kernel.balls import NoValue, Unsure
from ..numeric.formula import ball_of
from ..syntax.parser import parse
from ..syntax.terms import Term
from .references import Reference
from .subject import Conversion


def _value(term: Term, point: Mapping[str, float]) -> float | None:
    """The nearest float, or a count if it is a whole number made of counts."""
    used = {name: point[name] for name in term.free}
    try:
        value = float(ball_of(term, used, 17))
    except (NoValue, Unsure):
        return None
    if not math.isfinite(value):
        return None
    return int(value) if value.is_integer() and all(isinstance(x, int) for x in used.values()) else value


def conversions(names: Mapping[str, str], reference: Reference) -> dict[str, Conversion]:
    found = {}
    for theirs, text in names.items():
        if not (text := str(text)).isidentifier():
            if (term := parse(text)).is_statement or "call" in term.ops:
                raise InputError(f"--map needs a formula for {theirs}, and '{text}' is not one.")
            for name in sorted(term.free - set(reference.names)):
                raise InputError(
                    f"'{name}' is not an input of {reference.id}.{suggestion(name, reference.names)} "
                    f"--map takes your parameter on the left, and a formula in {', '.join(reference.names)}."
                )
            found[theirs] = Conversion(term.free, partial(_value, term))
    return found
