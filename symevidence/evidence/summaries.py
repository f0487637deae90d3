"""The statistics that a [data] table can name, and what the statistics of any sample satisfy."""

from collections.abc import Iterator, Mapping, Sequence

from ..syntax.parser import parse
from ..syntax.substitution import substitute
from ..syntax.terms import Term, make, variable
from .sufficiency import Kind, Reduction

STATISTICS = (
    "count",
    "mean",
    "sum",
    "squared deviations",
    "sum of squares",
    "minimum",
    "maximum",
    "sum of counts",
    "sum of zeros and ones",
)
_SHORT_NAMES = {
    **{"count": "n", "mean": "mean", "minimum": "least", "maximum": "most"},
    **{"squared deviations": "spread", "sum of squares": "squares"},
}
_TRUE_OF_ALL_DATA = (
    *("spread >= 0", "squares >= 0", "squares >= n*mean**2", "squares == spread + n*mean**2"),
    *("least <= most", "least <= mean", "mean <= most"),
    *(
        f"n != 1 or {rule}"
        for rule in ("spread == 0", "squares == mean**2", "least == most", "least == mean", "most == mean")
    ),
)
_TRUE_OF_KIND = {
    "sum of counts": ("integer(total)", "total >= 0"),
    "sum of zeros and ones": ("integer(total)", "total >= 0", "total <= n"),
}


def true_of_all_data(data: Mapping[str, str], reductions: Sequence[Reduction]) -> Iterator[Term]:
    known = {_SHORT_NAMES.get(kind, "total"): variable(name) for name, kind in data.items()}
    if {"total", "n"} <= known.keys():
        known.setdefault("mean", known["total"] / known["n"])
    rules = [*_TRUE_OF_ALL_DATA, *(rule for kind in data.values() for rule in _TRUE_OF_KIND.get(kind, ()))]
    yield from (substitute(rule, known) for rule in map(parse, rules) if rule.free <= known.keys())
    for reduction in reductions:
        spreads = (variable(s.name) for s in reduction.statistics if s.kind is Kind.SPREAD)
        yield from (make("or", make("!=", reduction.size, 1), make("==", spread, 0)) for spread in spreads)
