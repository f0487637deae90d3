"""Evaluating an integral: by the kernel of a density, an antiderivative, splitting, linearity or substitution."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from math import ceil, floor

from ...kernel.algebra import UNITY, as_term
from ...kernel.calculus import derivative
from ...kernel.errors import Undecided
from ...kernel.theorem import Theorem
from ...syntax.substitution import substitute
from ...syntax.terms import INFINITY, ONE, PI, RELATIONS, ZERO, Term, all_of, any_of, infinite, make, subterms
from ..algebra.shapes import linear_parts, polynomial_of, powers, roots, slope
from ..points import estimate
from ..scope import Scope, Stuck, first, for_all, of, right_side
from .antiderivatives import is_rational, proposals
from .known import by_lemma
from .totals import Total

_DEEPEST = 9
_SWITCHES = frozenset({"Piecewise", "Max", "Min", "Abs", "floor"})


def integrate(scope: Scope, integral: Term) -> Theorem:
    total = Total(scope, integral)
    lo, hi = total.lo, total.hi
    if scope.depth > _DEEPEST:
        raise Stuck(make("defined", integral))
    if not scope.shows(lo, "<", hi):
        if scope.shows(lo, "==", hi):
            return total.apply("integral-empty")
        if scope.shows(hi, "<=", lo):
            return total.apply("integral-reverse")
        if not scope.shows(lo, "<=", hi):
            return first(partial(_either_way, total), lambda: _undecided(make("<", lo, hi)), otherwise=integral)
    try:
        total.form  # noqa: B018  (an inner integral may ask for the range to be split)
    except Undecided as question:
        return _split_at(total, _points(total, question.statement)) or _undecided(question.statement, total.x)
    if not total.form.coefficient:
        return total.like(_zero(total))
    if _has_pole(total):
        raise Stuck(make("defined", integral))
    if switched := _split_at_switch(total):
        return switched
    methods = [
        Total.from_a_value,
        by_lemma,
        Total.by_summands,
        _by_antiderivative,
        _by_substitution,
        Total.termwise,
        _by_halves,
        _by_sympy,
        Total.from_facts,
    ]
    if "call" in total.body.ops:
        methods.insert(0, methods.pop())
    return first(*(partial(method, total) for method in methods), otherwise=make("defined", integral))


def _undecided(statement: Term, bound: Term | None = None) -> Theorem:
    raise Stuck(statement) if bound is not None and bound.name in statement.free else Undecided(statement)


def _has_pole(total: Total) -> bool:
    """Whether a rational integrand plainly has a pole in the range, so that no search is worth starting."""
    scope, x = total.scope, total.x
    poles = [base for base, n in total.form.powers if n < 0 and polynomial_of(scope, scope.form(base), x, 1)]
    inside = (all_of(make("<=", total.lo, c), make("<=", c, total.hi)) for base in poles for c in roots(scope, base, x))
    return bool(poles) and is_rational(total.inside, total.form, x) and any(map(scope.holds, inside))


def _zero(total: Total) -> Theorem:
    zero = of(total.x, 0)
    if infinite(total.lo) or infinite(total.hi):
        return total.apply("improper-antiderivative", f=zero, F=zero)
    return total.apply("antiderivative", f=zero, F=zero, a=total.lo, b=total.hi)


# Splitting where the formula changes


def _points(total: Total, term: Term) -> list[Term]:
    """Where the comparisons in a statement, or a term itself, may change sign."""
    scope, x = total.scope.assuming(total.range), total.x
    gaps = [t.args[0] - t.args[1] for t in subterms(term) if t.op in RELATIONS] if term.is_statement else [term]
    found = [root for gap in gaps if x.name in gap.free for root in roots(scope, gap, x)]
    for wave in (base for gap in gaps for base, _ in scope.form(gap).powers if base.op in ("sin", "cos")):
        found += _lattice(total, wave.args[0] / PI + Fraction(wave.op == "cos", 2))
    return found


def _lattice(total: Total, term: Term) -> list[Term]:
    """Where a linear term is an integer, if the range is known and holds few such points."""
    line = polynomial_of(total.scope, total.scope.form(term), total.x, 1)
    ends = [estimate(substitute(term, {total.x.name: end}), {}) for end in (total.lo, total.hi)]
    known = [end for end in ends if end is not None]
    if not line or len(known) < 2 or abs(known[0] - known[1]) > 40:
        return []
    counts = sorted(range(floor(min(known)), ceil(max(known)) + 1), key=lambda k: abs(float(2 * k - sum(known))))
    return [total.scope.normal((k - line[0]) / line[1]) for k in counts]


def _split_at(total: Total, points: list[Term]) -> Theorem | None:
    scope = total.scope
    for c in points:
        if (
            not scope.shows(c, "<=", total.lo)
            and not scope.shows(c, ">=", total.hi)
            and scope.decided(make("defined", c))
        ):
            if not scope.holds(all_of(make("<=", total.lo, c), make("<=", c, total.hi))):
                scope.decided(make("<", total.lo, c))
                scope.decided(make("<", c, total.hi))
            return total.apply("integral-split", c=c)
    return None


def _switches(total: Total) -> Iterator[tuple[Term, list[Term]]]:
    """The terms whose signs choose the formula, innermost first, each with the points where it may change."""
    for term in reversed(subterms(as_term(total.form))):
        if total.x.name in term.free and term.op in _SWITCHES:
            if term.op == "floor":
                yield term, _lattice(total, term.args[0])
            elif term.op == "Piecewise":
                yield from ((case, _points(total, case)) for case in term.args[1::2])
            elif not any(
                total.inside.shows(gap := term.args[0] - (term.args[1] if term.args[1:] else 0), way, 0)
                for way in ("<=", ">=")
            ):
                yield gap, _points(total, gap)


def _split_at_switch(total: Total) -> Theorem | None:
    for switch, points in _switches(total):
        if switch.is_statement and total.x.name not in switch.free:
            total.scope.decided(switch)
        if theorem := _split_at(total, points):
            return theorem
        if (settled := _constant_choice(total, switch)) is not None:
            known = total.inside.knowing(settled)
            if known.form(total.body) != total.form:
                simpler = as_term(known.form(total.body))
                equal = for_all(known.prove(make("==", total.written, simpler)), total.x, total.range)
                return total.apply("integral-congruence", equal, g=of(total.x, simpler))
    return None


def _constant_choice(total: Total, switch: Term) -> Theorem | None:
    if switch.op == "floor":
        values = [estimate(switch, point) for point in total.inside.sample(switch)[:1]]
        guesses = [make("==", switch, value) for value in values if value is not None]
    else:
        guesses = [switch, make("not", switch)] if switch.is_statement else [make(way, switch, 0) for way in "><"]
    return next(filter(None, (total.inside.attempt(guess) for guess in guesses if total.inside.plausible(guess))), None)


# Antiderivatives


def _require_constants(scope: Scope, term: Term, x: Term) -> None:
    """Ask for a case split where a constant in a denominator may vanish."""
    for part in subterms(term):
        if part.op == "div" or part.op == "pow" and part.args[1].number < 0:
            for base, n in scope.form(part).powers:
                if n < 0 and x.name not in base.free:
                    scope.decided(make("!=", base, 0))


def _by_antiderivative(total: Total, ask_sympy: bool = False) -> Theorem | None:
    scope, x = total.scope, total.x
    try:
        candidates = list(proposals(total.inside, total.form, x, ask_sympy))
    except Undecided as question:
        return _undecided(question.statement, x)
    for antiderivative in candidates:
        _require_constants(total.inside, antiderivative, x)
        if not _is_regular(total, antiderivative):
            raise Undecided(make("<", total.lo, total.hi))
        if not scope.shows(total.lo, "<", total.hi):
            return total.like(
                total.apply(
                    "antiderivative", f=of(x, as_term(total.form)), F=of(x, antiderivative), a=total.lo, b=total.hi
                )
            )
        slope_is_body = total.throughout(make("==", make("Derivative", antiderivative, x, name=x.name), total.written))
        return total.apply("improper-antiderivative", slope_is_body, F=of(x, antiderivative))
    return None


def _is_regular(total: Total, antiderivative: Term) -> bool:
    closed = total.scope.assuming(make("<=", total.lo, total.x), make("<=", total.x, total.hi))
    return total.scope.shows(total.lo, "<", total.hi) or closed.holds(
        make("defined", derivative(antiderivative, total.x.name))
    )


def _by_sympy(total: Total) -> Theorem | None:
    is_top = (
        total.scope.search.patient
        and total.scope.depth <= 3
        and total.body.ops.isdisjoint({"call", "Integral", "Sum", *(_SWITCHES - {"Abs"})})
    )
    return _by_antiderivative(total, ask_sympy=True) if is_top else None


def _either_way(total: Total) -> Theorem | None:
    """One formula for both orders of the ends."""
    x, lo, hi = total.x, total.lo, total.hi
    between = total.scope.assuming(
        any_of(*(all_of(make("<=", a, x), make("<=", x, b)) for a, b in ((lo, hi), (hi, lo))))
    )
    for antiderivative in proposals(between, between.form(total.written), x, ask_sympy=False):
        return total.apply("antiderivative", F=of(x, antiderivative), a=lo, b=hi)
    return None


# Substitution


def _standard_ends(total: Total) -> tuple[Term, ...]:
    return tuple(
        [(None, INFINITY, -INFINITY)[infinite(end)] or total.scope.normal(end) for end in (total.lo, total.hi)]
    )


def _changes(total: Total, u: Term) -> Iterator[tuple[Term, Term, Term]]:
    """Changes of variable that lead towards a kernel: x as a function of u, and the range of u."""
    inside, x, (lo, hi) = total.inside, total.x, _standard_ends(total)
    bases, exponent = powers(inside, total.form, x)
    parts = subterms(as_term(total.form))
    sums = [base for base in bases if base.op == "add"]
    rates = [
        slope(inside, t.args[0], x)
        for base in (*sums, as_term(exponent))
        for t in subterms(base)
        if t.op == "exp" and x.name in t.free
    ]
    if rates and x.name not in (rate := as_term(rates[0])).free and infinite(lo) and infinite(hi):
        yield (
            make("log", u / (1 - u) if x in bases and sums else u) / rate,
            ZERO,
            ONE if x in bases and sums else INFINITY,
        )
    elif any(t.op in ("sin", "cos") and t.args[0] is x for base in sums for t in subterms(base)):
        yield from _half_angle(lo, hi, u)
    elif infinite(lo) and not infinite(hi):
        yield hi - u, ZERO, INFINITY
    elif not infinite(lo) and (lo, hi) not in ((ZERO, INFINITY), (ZERO, ONE)):
        yield (lo + u, ZERO, INFINITY) if infinite(hi) else (lo + (hi - lo) * u, ZERO, ONE)
    elif lo is ZERO:
        logs = [t.args[0].args[0] for t in parts if t.op == "log" and x.name in t.free]
        has_plain_log = any(base.op == "log" for base in bases)
        for target in (exponent, *map(inside.form, sums)):
            shapes = {shape: c for shape, c in linear_parts(inside, target, x).items() if shape != UNITY}
            if len(shapes) == 1 and (inner := powers(inside, shape := next(iter(shapes)), x)).bases.keys() == {x}:
                if inner.bases[x] != UNITY:
                    yield u ** (1 / as_term(inner.bases[x])), ZERO, hi
                elif infinite(hi) and target is not exponent and not exponent.coefficient:
                    yield inside.normal(as_term(target) / as_term(shapes[shape]) - x) * u / (1 - u), ZERO, ONE
        if infinite(hi) and polynomial_of(inside, inside.form(as_term(exponent) * x**2), x, 4) and x not in bases:
            yield make("sqrt", u), ZERO, INFINITY
        if x in logs and (has_plain_log or "log" in as_term(exponent).ops):
            yield (make("exp", u), -INFINITY, INFINITY) if infinite(hi) else (make("exp", -u), ZERO, INFINITY)
        elif hi is ONE and has_plain_log and total.scope.depth < 4:
            yield 1 - u, ZERO, ONE


def _half_angle(lo: Term, hi: Term, u: Term) -> Iterator[tuple[Term, Term, Term]]:
    """Weierstrass's substitution, between neighbouring multiples of pi."""
    start, stop = (estimate(end / PI, {}) for end in (lo, hi))
    if start is not None and stop is not None and abs(start - round(start)) < 1e-9 and abs(stop - start - 1) < 1e-9:
        yield lo + 2 * make("atan", u), ZERO, INFINITY


def _by_substitution(total: Total) -> Theorem | None:
    u = total.scope.fresh("u", total.binder, total.x)
    attempts = [partial(_substituted, total, u, *change) for change in _changes(total, u)]
    return first(*attempts, otherwise=make("defined", total.binder)) if attempts else None


def _substituted(total: Total, u: Term, change: Term, lo: Term, hi: Term) -> Theorem:
    scope, f = total.scope, of(total.x, as_term(total.form))
    start = right_side(scope.evaluate(make("Limit", change, lo, name=u.name)))
    p, q = (total.lo, total.hi) if scope.shows(start, "==", total.lo) else (total.hi, total.lo)
    value = total.apply(
        "substitution", f=f, g=of(u, change), F=of(u, derivative(change, u.name)), lo=lo, hi=hi, p=p, q=q
    )
    return total.like(value if p is total.lo else total.apply("integral-reverse", value, f=f))


def _by_halves(total: Total) -> Theorem | None:
    """Split the line at the centre of a square, or a range at a zero of a base or a multiple of pi."""
    inside, x = total.inside, total.x
    bases, exponent = powers(inside, total.form, x)
    if infinite(total.lo) and infinite(total.hi):
        squares = filter(None, (polynomial_of(inside, f, x, 2) for f in (exponent, *map(inside.form, bases))))
        return total.apply("integral-split", c=next((inside.normal(-s[1] / (2 * s[2])) for s in squares), ZERO))
    points = [
        root for base, n in bases.items() if not inside.shows(as_term(n), ">=", 0) for root in _points(total, base)
    ]
    return _split_at(total, points + (_lattice(total, x / PI) if total.body.ops & {"sin", "cos"} else []))
