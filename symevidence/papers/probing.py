"""A look at a refuted claim at ordinary points, with mpmath. It can only withhold an alarm, or explain one."""

import random
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from ..crosscheck.agreement import truth_at
from ..crosscheck.evaluation import NoValue, value
from ..crosscheck.quadrature import Unreliable, mp
from ..syntax.conventions import in_kernel_terms
from ..syntax.notation import read
from ..syntax.sequences import is_element, stem_of
from ..syntax.substitution import Lambda, body_at, replace, substitute
from ..syntax.terms import BINDERS, COMPARE, ONE, TRUE, Term, add, lift, make, subterms, variable
from ..timelimit import within
from .records import BY_CASES

Point = dict[str, Term | Lambda]
_LENGTH = 7
_OFTEN_BINARY = {*"xyzdwtrabcIADRTWXYZ", "delta", "gamma"}
_SLOW = {"Integral", "Limit", "oo"}


class Probe(NamedTuple):
    claim: str
    given: Sequence[str]
    rounded: Sequence[str] = ()
    wants_repair: bool = False
    strangers: Sequence[str] = ()  # symbols that a repair may exchange
    kernel: Sequence[Sequence[str]] = ()
    may_copy: bool = True  # whether a repair may make one side a copy of the other


class Findings(NamedTuple):
    fails_throughout: bool = False
    may_hold: bool = False  # somewhere
    is_rounded: bool = False  # rounding could explain the gap between its sides
    is_excusable: bool = False  # it holds up to a constant, or for data of a usual kind
    idle: tuple[str, ...] = ()  # symbols on which neither side depends
    repair: str = ""  # one small change that makes it hold


def probed(probe: Probe, seconds: float) -> Findings | None:
    """None if it took too long."""
    return within(seconds, lambda: _findings(read(probe.claim), probe))


def _findings(claim: Term, probe: Probe) -> Findings:
    is_by_cases = any(part.op in BY_CASES and part.free for part in subterms(claim, under_binders=True))
    unevaluated = Findings(may_hold=is_by_cases or bool(probe.rounded))
    if claim.op not in COMPARE or "statistic" in claim.ops:
        return unevaluated
    is_slow = bool(claim.ops & _SLOW)
    points = _points(claim, list(map(read, probe.given)), 12 if is_by_cases or not is_slow else 4)
    results = [(point, pair) for point in points if (pair := _sides(claim, point))]
    if len(results) < (3 if is_by_cases else 1):
        return unevaluated
    point, (left, right) = results[0]
    if not point:
        is_rounded = abs(left - right) <= _leeway(claim, probe.rounded, point, left - right)
        return Findings(not is_rounded and not _holds(claim.op, left, right), is_rounded=is_rounded)
    precise = [text for text in probe.rounded if text.lstrip("0.")[1:]]  # with one digit, 0.1*x would pass for 0.2*x
    if precise and all(abs(a - b) <= _leeway(claim, precise, at, a - b) for at, (a, b) in results):
        return Findings(is_rounded=True)
    is_counted = all(f"integer({name})" in probe.given for name in claim.free)
    by_chance = 0 if is_by_cases or len(results) <= 4 else len(results) // 2 if is_counted else 1
    if sum(_holds(claim.op, *sides) for _, sides in results) > by_chance or probe.rounded:
        return Findings(may_hold=True)
    if any(_holds_at(claim, special) for special in _degenerate(claim, point)):
        return Findings(may_hold=True)
    other = results[-1][0]
    is_excusable = any(
        _is_shifted(claim, point, {n: v for n, v in other.items() if n.removesuffix("[]") in group})
        for group in probe.kernel
    )
    is_excusable = is_excusable or any(_holds_at(claim, special) for special in _specialised(claim, point))
    if not (probe.wants_repair or is_excusable) or len(results) < 2:
        return Findings(len(results) > 1, is_excusable=is_excusable)
    idle = [name for name in point if other[name] != point[name] and _is_idle(claim, point, name, other, (left, right))]
    found = Findings(True, is_excusable=is_excusable, idle=tuple(name.removesuffix("[]") for name in idle))
    for changed, repair in repairs(claim, probe.strangers):
        if (probe.may_copy or changed.args[0] is not changed.args[1]) and all(
            (sides := _sides(changed, at)) and _holds("==", *sides) and sides[0] for at, _ in results[:4]
        ):
            return found._replace(repair=repair)
    return found


def _specialised(claim: Term, point: Point) -> Iterator[Point]:
    """With data as they often are: shares, centred, or with a symbol as their total."""
    sums = [part for part in subterms(claim, under_binders=True) if part.op in ("Sum", "Product")]
    ends = [
        substitute(end, {k: v for k, v in point.items() if isinstance(v, Term)})
        for part in sums[:1]
        for end in part.args[1:]
    ]
    indices = (
        range(int(ends[0].number), int(ends[1].number) + 1)
        if ends and all(e.is_integer_literal for e in ends)
        else range(1, 3)
    )
    tables = {name: f for name, f in point.items() if isinstance(f, Lambda) and len(f.parameters) == 1}
    totals = {
        name: add(*(substitute(f.body, {f.parameters[0]: lift(i)}) for i in indices)) for name, f in tables.items()
    }
    shares: Point = {name: f._replace(body=f.body / totals[name]) for name, f in tables.items()}
    shares |= {name: tables[name] for name in ("x[]", "y[]") if name in tables and len(tables) > 1}
    counts = {name for part in sums for end in part.args[1:] for name in end.free}
    for name, table in tables.items():
        yield from (point | shares, point | {name: shares[name]}) if sums else ()
        yield from [point | {name: table._replace(body=table.body - totals[name] / len(indices))}] * bool(sums)
        for scalar in sorted(claim.free - counts) if sums else ():
            yield from (point | {scalar: totals[name] / size} for size in (1, len(indices)))


def _holds_at(claim: Term, point: Point) -> bool:
    sides = _sides(claim, point)
    return sides is not None and _holds(claim.op, *sides)


def _degenerate(claim: Term, point: Point) -> Iterator[Point]:
    """With a series that starts from 0, or an indicator in place of a symbol that may be one."""
    tables = {name: f for name, f in point.items() if isinstance(f, Lambda) and len(f.parameters) == 1}
    for name, table in tables.items():
        start = make("Piecewise", 0, make("==", variable(table.parameters[0]), 0), table.body, TRUE)
        yield point | {name: table._replace(body=start)}
    for name in point:
        if name.split("_")[0].removesuffix("[]") in _OFTEN_BINARY and (
            name in tables or name[0].isupper() or name == "delta"
        ):
            both = [point | {name: tables[name]._replace(body=lift(v)) if name in tables else lift(v)} for v in (0, 1)]
            if all(_holds_at(claim, one) for one in both):
                mixed = (
                    make("Piecewise", 1, make("==", variable(tables[name].parameters[0]), 1), 0, TRUE)
                    if name in tables
                    else ONE
                )
                yield point | {name: tables[name]._replace(body=mixed) if name in tables else mixed}


def _is_shifted(claim: Term, point: Point, moved: Point) -> bool:
    before, after = _sides(claim, point), _sides(claim, point | moved)
    if not moved or not before or not after:
        return False
    return _holds("==", before[0] - before[1], after[0] - after[1]) or _holds(
        "==", before[0] * after[1], after[0] * before[1]
    )


def repairs(claim: Term, strangers: Sequence[str]) -> list[tuple[Term, str]]:
    """Each claim that differs by one small change, with its description. Small ones on the right come first."""
    changes = _changes(claim, claim, strangers)
    return sorted(changes, key=lambda change: (change[0].args[0] is not claim.args[0], len(change[1])))


def _leeway(claim: Term, decimals: Sequence[str], point: Point, gap: float) -> float:
    """How far rounding could move the sides apart. A whole number may be rounded too."""
    is_whole = not point and any(side.is_integer_literal and abs(side.number) > 1 for side in claim.args)
    total = float(is_whole and gap != int(gap))
    for text in decimals:
        number, unit = lift(Fraction(text)), Fraction(1, 10 ** len(text.partition(".")[2]))
        for side in (0, 1):
            moved = replace(claim.args[side], number, lift(number.number + unit))
            found = _sides(claim.with_args((moved, claim.args[1]) if side == 0 else (claim.args[0], moved)), point)
            total += abs(found[0] - found[1] - gap) if found else float("inf")
    return total


def _is_idle(claim: Term, point: Point, name: str, other: Point, sides: tuple[float, float]) -> bool:
    moved = _sides(claim, point | {name: other[name]})
    return moved is not None and all(_holds("==", a, b) for a, b in zip(moved, sides, strict=True))


def _holds(relation: str, left: float, right: float) -> bool:
    is_tie = left == right or mp.almosteq(left, right, 1e-10, 0 if left and right else 1e-25)
    return bool(COMPARE[relation](0, 0) if is_tie else COMPARE[relation](left, right))


def _sides(claim: Term, point: Point) -> tuple[float, float] | None:
    functions = {name: f for name, f in point.items() if isinstance(f, Lambda)}
    values = {name: value(term, {}) for name, term in point.items() if isinstance(term, Term)}
    try:
        left, right = (value(substitute(in_kernel_terms(side), {}, functions), values) for side in claim.args)
    except (NoValue, Unreliable, ArithmeticError, KeyError, ValueError, mp.NoConvergence):
        return None
    return left, right


def _points(claim: Term, given: list[Term], count: int) -> list[Point]:
    """In turn: fractions, larger numbers, whole numbers, and either sign."""
    source = random.Random(0)
    parts = [part for term in (claim, *given) for part in subterms(term, under_binders=True)]
    whole = {part.args[0].name for part in parts if part.op == "integer"}
    names = sorted({name for term in (claim, *given) for name in term.free})
    sequences = {part.name: len(part.args) for part in parts if is_element(part)}
    conditions = [c for h in given for c in _instances(h)]

    def drawn(name: str, style: int) -> Term:
        style = source.randrange(2) if source.random() < 0.25 else style
        if name in whole:
            return lift(
                source.randint(
                    *((0, 1) if name in sequences and attempt % 3 == 2 else (1 if attempt > 100 else 3, _LENGTH - 1))
                )
            )
        size = Fraction(source.randint(105, 895), 1000)
        return lift([size, 1 + 4 * size, Fraction(source.randint(3, 11)), size * source.choice((-3, 3))][style])

    def table(name: str, arity: int, style: int) -> Lambda:
        indices = [variable(f"#{n}") for n in range(arity)]
        if arity > 1:
            return Lambda(
                tuple(i.name for i in indices),
                2 + make("sin", sum(i * i * drawn("", 1) for i in indices) + indices[0] * indices[1]),
            )
        rows = [term for i in range(_LENGTH) for term in (drawn(name, style), make("==", indices[0], i))]
        return Lambda((indices[0].name,), make("Piecewise", *rows, drawn(name, style), TRUE))

    found: list[Point] = []
    for attempt in range(300 if names or sequences else 1):
        style = (len(found) + attempt // 40 + (attempt % 4) * (attempt > 2 * len(found) + 6)) % 4
        point: Point = {name: drawn(name, style) for name in names}
        point |= {name: table(name, arity, style) for name, arity in sequences.items()}
        if len({point[name] for name in names}) < len(names) and attempt < 200:
            continue  # equal values hide slips
        if all(truth_at(condition, point) for condition in conditions):
            found.append(point)
        if len(found) == count:
            break
    return found


def _instances(hypothesis: Term) -> list[Term]:
    if hypothesis.op != "forall":
        return [hypothesis]
    return [c for i in range(1, _LENGTH) for c in _instances(body_at(hypothesis, lift(i)))]


def _changes(term: Term, claim: Term, strangers: Sequence[str], parent: str = "") -> Iterator[tuple[Term, str]]:
    """Each term that differs from this one by a sign, a factor, an exponent, a constant or a symbol."""
    for new in _variants(term, claim, strangers, parent):
        yield new, f"{new!r} in place of {'one ' * (repr(claim).count(repr(term)) > 1)}{term!r}"
    for position, arg in enumerate(() if is_element(term) or term.op == "statistic" else term.args):
        role = "exponent" if term.op == "pow" and position else "end" if term.op in BINDERS and position else term.op
        for new, repair in _changes(arg, claim, strangers, role):
            yield term.with_args((*term.args[:position], new, *term.args[position + 1 :])), repair


def _variants(term: Term, claim: Term, strangers: Sequence[str], parent: str) -> Iterator[Term]:
    if term.is_statement or term.op in ("law", "keyword") or "oo" in term.ops and not term.args[1:]:
        return
    if parent in ("add", "exp", "exponent", "==", "keyword") and term.op not in ("neg", "number"):
        yield from (-term, 2 * term, term / 2)
    if term.op == "number":
        yield -term
        yield from map(lift, {term.number + 1, term.number - 1, term.number * 2, term.number / 2} - {0, term.number})
    if term.op in ("neg", "sqrt") or term.op == "pow" and not term.args[1].free:
        yield term.args[0]
    if term.op == "add":
        yield from (add(*term.args[:n], *term.args[n + 1 :]) for n, arg in enumerate(term.args) if arg.op == "number")
        yield from (term + ONE, term - ONE) if parent in ("exponent", "gamma") else ()
    if term.op == "div":
        yield term.args[1] / term.args[0]
    if term.op == "variable" or is_element(term) or term.op == "add" and parent in ("mul", "div"):
        yield from (term**2, make("sqrt", term))
    if term.op == "variable" and parent in ("mul", "div", "gamma", "exponent", "end"):
        yield from (term + ONE, term - ONE)
    if is_element(term) and stem_of(term) in strangers:
        stems = {part.name for part in subterms(claim, under_binders=True) if is_element(part)} - {term.name}
        yield from (make("call", *term.args, name=name) for name in sorted(stems) if name[:-2] in strangers)
    if term.op == "variable" and term.name in strangers:
        others = {part for part in subterms(claim, under_binders=True) if part.op == "variable" or is_element(part)}
        yield from sorted((o for o in others - {term} if stem_of(o) in strangers or is_element(o)), key=repr)
