"""Sums whose terms are differences."""

from collections.abc import Iterator
from functools import partial
from itertools import product

from ...functions import WAVES
from ...kernel.algebra import Form, as_term
from ...kernel.theorem import Theorem
from ...syntax.substitution import substitute
from ...syntax.terms import ONE, ZERO, Term, add, infinite, make, subterms
from ..algebra import gosper
from ..algebra.shapes import coefficients, depends, is_rational, linear_parts, polynomial_of, separated
from ..scope import first, of
from .moments import geometric_part
from .totals import Total


def by_telescoping(total: Total) -> Theorem | None:
    for antidifference in _antidifferences(total):
        spellings = dict.fromkeys((total.inside.normal(antidifference), antidifference))
        return first(
            *(partial(telescoped, total, spelling) for spelling in spellings), otherwise=make("defined", total.binder)
        )
    return None


def by_parts(total: Total) -> Theorem | None:
    """Abel's summation, for a harmonic number times terms that telescope."""
    inside, x = total.inside, total.x
    calls = [base for base, n in total.form.powers if n == 1 and "digamma" in base.ops and x.name in base.free]
    if len(calls) != 1 or total.scope.depth > 2:
        return None
    rest = Total(total.scope, total.over(inside.normal(total.body / calls[0])))
    for easy in map(inside.normal, _antidifferences(rest)):
        both = easy * calls[0]
        steps = Total(total.scope, total.over(substitute(both, {x.name: x + 1}) - both))
        remainder = total.scope.deeper(3).evaluate(total.over(inside.normal(total.body - steps.written)))
        return total.combined([(ONE, telescoped(steps, both)), (ONE, remainder)])
    return None


def telescoped(total: Total, antidifference: Term) -> Theorem:
    rule, ends = ("infinite-telescope", {}) if infinite(total.hi) else ("telescope", {"b": total.hi})
    return total.apply(rule, F=of(total.x, antidifference), a=total.lo, **ends)


def _antidifferences(total: Total) -> Iterator[Term]:
    inside, x, body = total.inside, total.x, as_term(total.form)

    def after(term: Term, steps: int) -> Term:
        return substitute(term, {x.name: x + steps}) if steps else term

    if x.name not in body.free:
        yield body * x
    elif antidifference := _polynomial_times_power(total) or _harmonic(total) or _of_wave(total) or _of_angle(total):
        yield antidifference
    else:
        parts = [
            as_term(inside.algebra.product(c, s)) for s, c in linear_parts(inside, _rationalised(total), x).items()
        ]
        roots = dict.fromkeys(t for t in subterms(body) if t.op == "Abs")
        parts += [add(*(part for part in parts if root in subterms(part))) for root in roots]
        for part, lag in product((*(total.body.args if total.body.op == "add" else ()), *parts), (1, 2)):
            if not inside.form(part - after(part, lag) - body).coefficient:
                yield -add(*(after(part, j) for j in range(lag)))
        is_plain = body.ops.isdisjoint({"call", "sin", "cos", "Piecewise", "Sum"}) and total.scope.depth < 3
        has_poles = infinite(total.hi) and is_rational(inside, total.form, x)  # which give the same
        if is_plain and not has_poles and total.scope.search.allows_slow_work():
            yield from filter(None, [gosper.antidifference(inside, total.form, x)])


def _rationalised(total: Total) -> Form:
    """With the conjugate of a denominator, if that leaves no root in it."""
    inside = total.inside
    for base in (base for base, n in total.form.powers if n == -1 and base.op == "add"):
        for root in (t for t in subterms(base) if t.op == "Abs"):
            conjugate = add(*(-part if root in subterms(part) else part for part in base.args))
            norm = inside.form(add(*(a * b for a in base.args for b in conjugate.args)))
            if norm.coefficient and is_rational(inside, norm, total.x):
                return inside.algebra.quotient(inside.form(conjugate * as_term(total.form) * base), norm)
    return total.form


def _harmonic(total: Total) -> Term | None:
    """A finite sum of c/(x + a) is a difference of digamma, on whichever side of the pole the range lies."""
    inside, x = total.inside, total.x
    line = polynomial_of(inside, inside.algebra.power(total.form, -1), x, 1)
    if not line or infinite(total.hi):
        return None
    beyond = inside.normal(x + line[0] / line[1])
    return make("digamma", beyond if inside.holds(make("defined", make("digamma", beyond))) else 1 - beyond) / line[1]


def _of_wave(total: Total) -> Term | None:
    """For z**x times a sine or a cosine of a linear function."""
    inside, x = total.inside, total.x
    waves = [base for base, n in total.form.powers if base.op in WAVES and n == 1 and x.name in base.free]
    if len(waves) != 1 or not (line := polynomial_of(inside, inside.form(waves[0].args[0]), x, 1)):
        return None
    z, rest = _ratio(total), inside.normal(total.body / waves[0])
    if z is ZERO or depends(inside.form(rest / z**x), x):
        return None
    size, earlier = 1 - 2 * z * make("cos", line[1]) + z**2, substitute(waves[0], {x.name: x - 1})
    is_regular = total.scope.deeper().attempt(make("!=", size, 0)) or total.scope.decided(make("!=", size, 0))
    return rest * (z * earlier - waves[0]) / size if is_regular else None


def _of_angle(total: Total) -> Term | None:
    """The arctangent of one over a quadratic may be the difference of those of a line, one or two steps apart."""
    inside, x = total.inside, total.x
    factor, call = (as_term(part) for part in separated(inside, total.form, x))
    if call.op != "atan" or not (quadratic := polynomial_of(inside, inside.form(1 / call.args[0]), x, 2)):
        return None
    for steps in (1, 2):
        rate = quadratic[2] * steps
        lines = [inside.normal(rate * (x + j) + (quadratic[1] - rate) * steps / 2) for j in range(steps + 1)]
        if not inside.form(rate * steps / (1 + lines[0] * lines[-1]) - call.args[0]).coefficient:
            return factor * add(*(make("atan", line) for line in lines[:-1]))
    return None


def _ratio(total: Total) -> Term:
    rising, falling = geometric_part(total)
    return total.inside.normal(rising / falling)


def _polynomial_times_power(total: Total) -> Term | None:
    """Cancel the leading term again and again, for a polynomial times z**x."""
    inside, x, z = total.inside, total.x, _ratio(total)
    polynomial: Form = inside.algebra.quotient(total.form, inside.form(z**x)) if z is not ZERO else total.form
    found: list[Term] = []
    while (known := coefficients(inside, polynomial, x)) and (degree := int(max(known))) <= 20:
        is_geometric = total.scope.decided(make("!=", z, 1))
        step = as_term(known[degree]) * (x**degree / (z - 1) if is_geometric else x ** (degree + 1) / (degree + 1))
        found.append(step)
        polynomial = inside.form(
            as_term(polynomial) + step - (z if is_geometric else 1) * substitute(step, {x.name: x + 1})
        )
    return add(*found) * z**x if found else None
