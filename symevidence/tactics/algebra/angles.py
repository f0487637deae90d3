"""Sines and cosines of sums and multiples, written out in those of as few angles as possible."""

from fractions import Fraction
from functools import cache, partial, reduce
from math import gcd, lcm

from ...functions import WAVES
from ...kernel import theorem as kernel
from ...kernel.algebra import Form, as_term, atom
from ...kernel.theorem import Theorem
from ...syntax.formulas import parsed
from ...syntax.terms import PI, RELATIONS, Term, make, subterms
from ..logic import restored, rewritten
from ..scope import Scope, first, right_side

Parts = tuple[Term, ...]  # an angle, as the units that add up to it
_MOST_PARTS, CIRCULAR = 32, WAVES | {"tan"}
_CONSTRUCTIBLE, _TENTH = 3 * 5 * 32, {"sin": "(sqrt(5) - 1)/4", "cos": "sqrt(10 + 2*sqrt(5))/4"}


def _units(scope: Scope, term: Term) -> dict[Term, Parts]:
    """For each wave in the term. A multiple of pi whose sine the normal form knows is a unit by itself."""
    waves = [t for t in subterms(term) if t.op in WAVES]
    pieces = {wave: scope.algebra.pieces(scope.form(wave.args[0])) for wave in waves}

    def is_known(n: Fraction, piece: Form) -> bool:
        return piece == atom(PI) and n.denominator in (1, 2, 3, 4, 6)

    def split(n: Fraction, piece: Form) -> Parts:
        if is_known(n, piece):
            return (n * PI,)
        like = [m for found in pieces.values() for m, other in found if other == piece and not is_known(m, other)]
        top = 1 if piece == atom(PI) else gcd(*(m.numerator for m in like))
        unit = Fraction(top if n > 0 else -top, lcm(*(m.denominator for m in like)))
        return (as_term(piece.scaled(unit)),) * min(int(n / unit), _MOST_PARTS + 1)

    return {wave: sum((split(*pair) for pair in found), ()) for wave, found in pieces.items()}


def _angle(parts: Parts) -> Term:
    half = len(parts) // 2
    return make("add", _angle(parts[:half]), _angle(parts[half:])) if half else parts[0]


def expansions(scope: Scope, term: Term) -> tuple[list[Theorem], list[Theorem]]:
    """An equation for each wave of a normal form that is not of a unit; and those that tie pi/n, say, to pi."""

    @cache
    def expanded(op: str, parts: Parts) -> Theorem:
        halves = parts[: len(parts) // 2], parts[len(parts) // 2 :]
        law = scope.apply(f"{op}-sum", x=_angle(halves[0]), y=_angle(halves[1]))
        steps = [law, *(expanded(wave, half) for half in halves if half[1:] for wave in sorted(WAVES))]
        value = scope.normal(rewritten(law.conclusion.args[0], steps))
        return restored(make("==", law.conclusion.args[0], value), steps, scope.facts.decide)

    def of_wave(wave: Term, parts: Parts) -> Theorem:
        law = expanded(wave.op, parts)
        return kernel.chain(scope.facts.decide(make("==", wave, law.conclusion.args[0])), law)

    units = _units(scope, term)
    turns = (scope.form(PI / unit) for parts in units.values() for unit in parts if not unit.free)
    n = max((abs(int(turn.coefficient)) for turn in turns if turn.is_number), default=0)
    wholes = [(scope.normal(PI / n),) * n] if n == 5 or n > 6 else []
    for unit in map(scope.form, dict.fromkeys(unit for parts in units.values() for unit in parts)):
        if unit.coefficient.denominator > 1 and [base.op for base, _ in unit.powers] in (["asin"], ["atan"]):
            wholes.append((as_term(unit),) * unit.coefficient.denominator)
    if max(map(len, [(), *wholes, *units.values()])) > _MOST_PARTS:
        return [], []
    ties = [expanded(op, parts) for parts in wholes for op in sorted(WAVES)]
    return [of_wave(wave, parts) for wave, parts in units.items() if parts[1:]], ties


def by_expanding(scope: Scope, goal: Term) -> Theorem | None:
    if goal.op not in RELATIONS or goal.ops.isdisjoint(CIRCULAR) or "oo" in goal.ops:
        return None
    gap = scope.normal(goal.args[0] - goal.args[1])
    equations, ties = expansions(scope, gap)
    if not equations and not ties:
        return None
    exists = scope.prove(make("defined", gap))
    facts = [
        *scope.related(goal),
        *(t for t in scope.theorems if t.conclusion.ops & CIRCULAR and t.conclusion.op in RELATIONS),
    ]
    plain = make("when", exists.conclusion, make(goal.op, gap, 0))
    # The normal form would turn tan(x) == a into 0 == 0, and leave a in the polynomial facts.
    is_named = any(h.op == "==" and h.ops & CIRCULAR and "variable" in (a.op for a in h.args) for h in scope.given)
    readers = [scope, Scope(scope.search)][: 1 + is_named]

    def solved(rest: Term) -> Theorem:
        return first(*(partial(reader.solve, rest, [*ties, *facts], 400) for reader in readers), otherwise=goal)

    found = restored(plain, equations, solved)
    return scope.glue(goal, kernel.cut(kernel.undischarge(found), exists))


def is_constructible(wave: Term) -> bool:
    """For the wave of a rational multiple of pi, in normal form."""
    return _CONSTRUCTIBLE % wave.args[0].args[0].number.denominator == 0


def in_radicals(empty: Scope, wave: Term) -> Theorem:
    return empty.search.once((in_radicals, wave), 0, partial(_in_radicals, empty, wave))


def _in_radicals(empty: Scope, wave: Term) -> Theorem:
    """By halving an angle, or by adding two with smaller denominators."""
    angle = wave.args[0]
    top, bottom = angle.args[0].number.as_integer_ratio()
    if (top, bottom) == (1, 10):
        value = empty.normal(parsed(_TENTH[wave.op]))
        return first(partial(by_expanding, empty, make("==", wave, value)), otherwise=wave)
    odd = next((n for n in (5, 3) if bottom % n == 0), None)
    if odd is None:
        law = empty.apply("cos-sum", x=angle, y=angle)
        spelled = make("sqrt", (1 + (1 if wave.op == "cos" else -1) * law.conclusion.args[0]) / 2)
        known = empty.solve(make("==", wave, spelled), [law], normalise=False)
    else:
        share = Fraction(top * pow(bottom // odd, -1, odd), odd) if 10 % bottom else Fraction(1, 10)
        x = empty.normal(share * PI)
        law = empty.apply(f"{wave.op}-sum", x=x, y=empty.normal(angle - x))
        known = kernel.chain(empty.facts.decide(make("==", wave, law.conclusion.args[0])), law)
    plain = empty.normal(right_side(known))
    steps = [in_radicals(empty, t) for t in subterms(plain) if t.op in WAVES]
    last = restored(make("==", plain, empty.normal(rewritten(plain, steps))), steps, empty.facts.decide)
    return reduce(kernel.chain, (known, empty.facts.decide(make("==", right_side(known), plain)), last))


def as_cosines(scope: Scope, waves: list[Term]) -> list[tuple[Fraction, Term]]:
    """The weights and angles of the cosines that add up to a product of waves."""
    weights = {scope.normal(0): Fraction(1)}
    for wave in waves:
        phase, before, weights = wave.args[0] - Fraction(wave.op == "sin", 2) * PI, weights, {}
        for angle, weight in before.items():
            for new in map(scope.normal, (angle + phase, angle - phase)):
                weights[new] = weights.get(new, 0) + weight / 2
    return [(weight, angle) for angle, weight in weights.items()]
