"""The conditions under which a formula is meaningful, which authors leave out."""

from collections.abc import Iterator, Mapping

from ..syntax.sequences import is_element
from ..syntax.substitution import substitute
from ..syntax.terms import (
    BINDERS,
    COMPARE,
    ONE,
    TRUE,
    ZERO,
    Term,
    all_of,
    conjuncts,
    infinite,
    make,
    subterms,
)
from .choices import Choices, Rereading
from .families import Member

_DENSITY, _PROVIDED, _ONLY_IF = "#density", "#provided", "#only if"
Ranges = Mapping[str, Term]  # the binder of each bound name


def inside(law: Member, point: Term) -> Term:
    (low, high), sign = law.ends, "<=" if law.law.is_discrete else "<"
    ends = [make(sign, a, b) for a, b in ((low, point), (point, high)) if not infinite(a) and not infinite(b)]
    return all_of(*[make("integer", point)] * law.law.is_discrete, *ends)


def _marked(mark: str, value: Term, law: Member, point: Term) -> Term:
    conditions = (make("Indicator", condition) for condition in (law.conditions, inside(law, point)))
    return make("call", value, *conditions, point, *law.ends, name=mark)


def density(law: Member, point: Term) -> Term:
    """It is marked until `unmarked` can see whether the point stays in the support."""
    return _marked(_DENSITY, law.formula(law.law.density, x=point), law, point)


def provided(value: Term, law: Member, point: Term) -> Term:
    """A formula for this value is meant for points in the support."""
    return _marked(_PROVIDED, value, law, point)


def only_if(value: Term, condition: Term) -> Term:
    """It has no value unless the condition holds."""
    return make("call", value, make("Indicator", condition), name=_ONLY_IF)


def is_evident(condition: Term) -> bool:
    """Whether it is about plain numbers, and true."""
    if not all(arg.op == "number" for arg in condition.args):
        return False
    numbers = [arg.number for arg in condition.args]
    return bool(COMPARE[condition.op](*numbers)) if condition.op in COMPARE else condition.args[0].is_integer_literal


def unmarked(term: Term, choices: Choices, everywhere: bool = False) -> tuple[Term, list[Term]]:
    """With the conditions on laws and their points. Points may lie outside the support if it is meant `everywhere`."""
    found: list[Term] = []

    def visit(part: Term, ranges: Ranges) -> Term:
        if "call" not in part.ops:
            return part
        inner = {**ranges, part.name: part} if part.op in BINDERS else ranges
        args = [visit(arg, ranges if position else inner) for position, arg in enumerate(part.args)]
        if part.op == "call" and part.name == _ONLY_IF:
            value, condition = args[0], args[1].args[0]
            if everywhere or not condition.free or not _is_fixed(condition, ranges):
                return make("Piecewise", value, condition)
            found.extend(conjuncts(condition))
            return value
        if part.op != "call" or part.name not in (_DENSITY, _PROVIDED):
            return part.with_args(args)
        value, parameters, support, point, low, high = args
        found.extend(c for c in conjuncts(parameters.args[0]) if _is_fixed(c, ranges))
        binder = ranges.get(point.name) if point.op == "variable" else None
        if binder and binder.op == "Derivative" and binder.args[1] is point and not everywhere:
            found.extend(conjuncts(support.args[0]))
        elif _is_fixed(point, ranges) and not everywhere and (point.free or part.name == _PROVIDED):
            found.extend(c for c in conjuncts(support.args[0]) if c.free)
        elif part.name == _DENSITY and support.args[0] is not TRUE:
            ends = zip((low, high), binder.args[1:], strict=False) if binder and len(binder.args) == 3 else None
            others = [
                reached
                for end, reached in ends or ()
                if end is not reached and (everywhere or not infinite(end) or reached.op == "neg" or reached.number < 0)
            ]
            if not ends or everywhere and others or any(end.op != "variable" or end.name in ranges for end in others):
                return make("Piecewise", value, _either_way(support.args[0], binder, choices), ZERO, TRUE)
            found.extend(c for end in others for c in conjuncts(substitute(support.args[0], {point.name: end})))
        return value

    return visit(term, {}), found


def _either_way(support: Term, binder: Term | None, choices: Choices) -> Term:
    """Without its ends or with them, which is all the same to an integral."""
    closed = all_of(*(make("<=", *c.args) if c.op == "<" else c for c in conjuncts(support)))
    matters = closed is not support and not (binder and binder.op == "Integral")
    return closed if matters and choices.takes(Rereading.CLOSED_SUPPORT) else support


def _is_fixed(term: Term, ranges: Ranges) -> bool:
    """Whether bound names occur in it only as the indices of data."""
    if is_element(term) and all(arg.op in ("variable", "number") for arg in term.args):
        return True
    if term.op in BINDERS:
        return not term.free & ranges.keys()
    return term.name not in ranges if term.op == "variable" else all(_is_fixed(arg, ranges) for arg in term.args)


def meaningful(term: Term, ranges: Ranges | None = None) -> Iterator[Term]:
    """What its logarithms, roots, quotients, powers, factorials and ranges need."""
    ranges = ranges or {}
    outer = {name: binder for name, binder in ranges.items() if not _stays(binder)}
    yield from (c for c in _needs(term, ranges) if _is_fixed(c, outer) and (c.free or "call" in c.ops))
    if term.op != "Piecewise":
        for position, arg in enumerate(term.args):
            yield from meaningful(arg, {**ranges, term.name: term} if term.op in BINDERS and not position else ranges)


def _stays(binder: Term) -> bool:
    """A derivative at its own variable."""
    return binder.op == "Derivative" and binder.args[1].op == "variable" and binder.args[1].name == binder.name


def _needs(term: Term, ranges: Ranges) -> Iterator[Term]:
    args = term.args
    match term.op:
        case "log" | "sqrt":
            yield from positive(args[0])
        case "gamma" | "beta" | "digamma":
            yield from (make(">", arg, ZERO) for arg in args)
        case "logit":
            yield from (make(">", args[0], ZERO), make("<", args[0], ONE))
        case "div":
            yield from _nonzero(args[1])
        case "pow" if args[1].is_integer_literal:
            yield from _nonzero(args[0]) if args[1].number < 0 else ()
        case "pow" if args[0].op != "neg":
            is_counted = all(name in ranges and ranges[name].op in ("Sum", "Product") for name in args[1].free)
            yield from () if is_counted and args[1].op == "variable" else positive(args[0])
        case "factorial":
            yield from (*_whole(args[0]), make(">=", args[0], ZERO))
        case "binomial":
            is_counting = all(len(name.split("_")[0]) == 1 for name in args[0].free) and args[0].op != "neg"
            yield from (*_whole(args[1]), make(">=", args[1], ZERO))
            yield from (*_whole(args[0]), make("<=", args[1], args[0])) if is_counting else ()
        case "Sum" | "Product":
            yield from (c for end in args[1:] for c in _whole(end))
            yield from () if any(map(infinite, args[1:])) else (make(">=", args[2], args[1]),)
        case "call" if term.name == "|":
            yield make(">", make("call", args[1], name="P"), ZERO)
        case "statistic" if term.name == "Corr":
            yield from (make(">", make("statistic", arg, name="Var"), ZERO) for arg in args if arg.op != "given")


def _whole(term: Term) -> Iterator[Term]:
    if term.op in ("add", "neg") or term.op == "mul" and term.args[0].is_integer_literal:
        yield from (c for arg in term.args for c in _whole(arg))
    elif (
        term.op == "variable" and len(term.name.split("_")[0]) == 1 or is_element(term) or term.name.startswith("size_")
    ):
        yield make("integer", term)


def positive(term: Term) -> Iterator[Term]:
    """Each factor is taken to be positive, apart from what is squared."""
    if term.op in ("mul", "div") and not any(arg.op == "neg" or arg.number < 0 for arg in term.args):
        yield from (c for arg in term.args for c in positive(arg))
    elif term.op == "pow" and term.args[1].is_integer_literal and term.args[1].number % 2 == 0 or term.op == "Abs":
        yield from _nonzero(term.args[0])
    elif term.op in ("pow", "Product"):
        yield from positive(term.args[0]) if term.op == "pow" else ()
    elif term.op not in ("exp", "sqrt", "gamma", "beta", "factorial", "binomial", "besseli", "Piecewise"):
        yield make(">", term, ZERO)


def _nonzero(term: Term) -> Iterator[Term]:
    if term.op in ("mul", "div", "neg", "pow", "sqrt"):
        yield from (c for arg in term.args[: 1 if term.op == "pow" else None] for c in _nonzero(arg))
    elif term.op not in ("exp", "gamma", "beta", "factorial", "binomial", "besseli", "Product"):
        yield make("!=", term, ZERO)


def for_all_indices(condition: Term) -> Term:
    """A condition on x[i] is one on all the data."""
    elements = [part for part in subterms(condition) if is_element(part)]
    for name in sorted({arg.name for element in elements for arg in element.args if arg.op == "variable"} - {"n", "N"}):
        condition = make("forall", condition, name=name)
    return condition
