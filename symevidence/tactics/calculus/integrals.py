"""Evaluating an integral: by the kernel of a density, an antiderivative, splitting, linearity or substitution."""

from collections.abc import Callable
from functools import partial

from ...functions import WAVES
from ...kernel.algebra import Form, as_term
from ...kernel.calculus import derivative
from ...kernel.errors import Undecided
from ...kernel.theorem import Theorem
from ...syntax.substitution import replace
from ...syntax.terms import INFINITY, ONE, PI, ZERO, Term, all_of, any_of, infinite, make, subterms
from ..scope import Attempt, Scope, first, first_of, of
from ..search import Stuck
from .ansatz import by_undetermined_coefficients
from .antiderivatives import Proposer, from_sympy, proposal
from .blowups import has_pole, seems_to_diverge
from .fractions import by_fractions
from .inner import by_inner_function
from .integrand import Integral, Integrand
from .known import Unmet, by_lemma
from .parameters import by_parameter
from .parts import by_parts, lone_call
from .representations import SWAPPED
from .splitting import lattice, sign_changes, split_at, split_at_switch
from .substitutions import MOVED, UNWIELDY, by_substitution
from .symmetry import by_folding, by_reflection, by_symmetry, in_two_halves
from .termwise import by_series
from .totals import Total
from .waves import by_arcsine, by_harmonics, by_one_angle, by_rationalising

_DEEPEST = 9


def integrate(scope: Scope, integral: Term) -> Theorem:
    total = Integral(scope, integral)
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
        return split_at(total, sign_changes(total, question.statement)) or _undecided(question.statement, total.x)
    if not total.form.coefficient:
        return total.of_zero()
    if has_pole(total):
        raise Stuck(make("defined", integral))
    if switched := split_at_switch(total):
        return switched
    return _by_any_method(Integrand(total))


def _by_any_method(integrand: Integrand) -> Theorem:
    """Where a lemma fits but for a condition on the parameters, no other route is sought, and that is the complaint."""
    total = integrand.total
    antiderivative = partial(_by_antiderivative, total)
    direct: list[Attempt] = [antiderivative, partial(by_lemma, total, with_free_ends=True)]
    indirect: list[Attempt] = [partial(method, integrand) for method in _indirect_methods(integrand)]
    inner = partial(_by_antiderivative, total, by_inner_function)
    # With numbers alone, a substitution would hide a root's elementary value in an incomplete beta function.
    is_early = not integrand.is_elementary or not total.binder.free and not infinite(total.hi) and _has_root(total)
    indirect.insert(0 if is_early else len(indirect), inner)
    routes = [*indirect, *direct] if _is_whole_bell(integrand) else [*direct, *indirect]
    is_sum = integrand.is_mixture and not any(lone_call(integrand, base) for base in integrand.bases)
    routes.insert(0 if is_sum else len(routes), total.by_summands)
    methods: list[Attempt] = [total.from_a_value, partial(by_lemma, total), *routes]
    methods += [partial(_as_a_last_resort, total, propose) for propose in (by_undetermined_coefficients, from_sympy)]
    methods.insert(0 if "call" in total.body.ops else len(methods), total.from_facts)
    stuck, unmet = None, None
    for method in methods:
        if method is routes[0] and total.scope.depth and seems_to_diverge(total):
            break
        if unmet is None or method in (antiderivative, total.from_facts) or integrand.is_mixture and method in routes:
            try:
                if (theorem := first_of([method])) is not None:
                    return theorem
            except Unmet as complaint:
                unmet = unmet or complaint
            except Stuck as complaint:
                stuck = stuck or complaint
    is_telling = stuck is not None and stuck.goal.op != "defined"
    raise unmet or (stuck if stuck and is_telling else Stuck(make("defined", total.binder)))


def _has_root(total: Total) -> bool:
    return any(n.denominator > 1 and total.x.name in base.free for base, n in total.form.powers)


def _indirect_methods(integrand: Integrand) -> list[Callable[[Integrand], Theorem | None]]:
    if not integrand.is_elementary:
        return [
            by_symmetry,
            by_one_angle,
            by_rationalising,
            by_parts,
            _by_bessel_series,
            _by_poles,
            by_parameter,
            by_harmonics,
            _by_terms,
            by_substitution,
            _by_halves,
            by_arcsine,
        ]
    splits = [_by_halves, _by_terms] if integrand.is_bell else [_by_terms, _by_halves]
    is_inverted = (integrand.total.lo, integrand.total.hi) == (ZERO, INFINITY) and make("log", integrand.x) in subterms(
        integrand.total.body
    )
    return [
        by_reflection,
        by_substitution,
        *[by_symmetry] * is_inverted,  # before cases on where its poles lie
        *splits,
        by_parts,
        by_series,
        _by_poles,
        by_symmetry,
        by_parameter,
        by_folding,
        by_arcsine,
    ]


def _is_whole_bell(integrand: Integrand) -> bool:
    """Or half of one, times a factor. For those, lemmas are quicker than partial fractions."""
    finite = [end for end in (integrand.total.lo, integrand.total.hi) if not infinite(end)]
    return integrand.is_bell and len(integrand.bases) > 1 and (not finite or finite == [integrand.vertex])


def _undecided(statement: Term, bound: Term | None = None) -> Theorem:
    raise Stuck(statement) if bound is not None and bound.name in statement.free else Undecided(statement)


# Antiderivatives


def _require_constants(scope: Scope, term: Term, x: Term) -> None:
    """Ask for a case split where a constant in a denominator may vanish."""
    for part in subterms(term):
        if part.op == "div" or part.op == "pow" and part.args[1].number < 0:
            for base, n in scope.form(part).powers:
                if n < 0 and x.name not in base.free:
                    scope.decided(make("!=", base, 0))


def _by_antiderivative(total: Total, propose: Proposer = proposal) -> Theorem | None:
    scope, x = total.scope, total.x
    try:
        antiderivative = propose(total.inside, total.form, x)
    except Undecided as question:
        return _undecided(question.statement, x)
    if antiderivative is None:
        return None
    _require_constants(total.inside, antiderivative, x)
    if not _is_regular(total, antiderivative):
        raise Undecided(make("<", total.lo, total.hi))
    if not scope.shows(total.lo, "<", total.hi):
        return total.like(
            total.apply("antiderivative", f=of(x, as_term(total.form)), F=of(x, antiderivative), a=total.lo, b=total.hi)
        )
    if infinite(total.lo) and infinite(total.hi) and (theorem := _down_to_a_lemma(total, antiderivative)):
        return theorem
    slope_is_body = total.throughout(make("==", make("Derivative", antiderivative, x, name=x.name), total.written))
    return total.apply("improper-antiderivative", slope_is_body, F=of(x, antiderivative))


def _down_to_a_lemma(total: Total, antiderivative: Term) -> Theorem | None:
    """For a polynomial times a Gaussian kernel. The kernel's own lemma is quicker than the limits of erf."""
    calls = [part for part in subterms(antiderivative) if part.op == "erf" and total.x.name in part.free]
    if len(calls) != 1 or calls[0] in subterms(as_term(total.form)):
        return None
    plain = total.inside.normal(replace(antiderivative, calls[0], ZERO))
    slope = total.inside.normal(derivative(plain, total.x.name))
    if (rest := by_lemma(Total(total.scope, total.over(total.inside.normal(total.body - slope))))) is None:
        return None
    exact = total.apply("improper-antiderivative", f=of(total.x, slope), F=of(total.x, plain))
    return total.combined([(ONE, exact), (ONE, rest)])


def _is_regular(total: Total, antiderivative: Term) -> bool:
    closed = total.scope.assuming(make("<=", total.lo, total.x), make("<=", total.x, total.hi))
    return total.scope.shows(total.lo, "<", total.hi) or closed.holds(
        make("defined", derivative(antiderivative, total.x.name))
    )


def _as_a_last_resort(total: Total, propose: Proposer) -> Theorem | None:
    is_plain = total.body.ops.isdisjoint(UNWIELDY)
    search = total.scope.search
    is_worth_it = (
        is_plain and total.scope.depth <= 1 and not search.asking & {MOVED, SWAPPED} and search.allows_slow_work()
    )
    return _by_antiderivative(total, propose) if is_worth_it else None


def _either_way(total: Total) -> Theorem | None:
    """One formula for both orders of the ends."""
    x, lo, hi = total.x, total.lo, total.hi
    between = total.scope.assuming(
        any_of(*(all_of(make("<=", a, x), make("<=", x, b)) for a, b in ((lo, hi), (hi, lo))))
    )
    if (antiderivative := proposal(between, between.form(total.written), x)) is not None:
        return total.apply("antiderivative", F=of(x, antiderivative), a=lo, b=hi)
    return None


# Linearity and halves


def _by_terms(integrand: Integrand) -> Theorem | None:
    total, terms = integrand.total, integrand.terms()
    if not 1 < len(terms) <= 60:
        return None
    evaluate = total.scope.deeper().evaluate
    if (
        terms[2:]
        and not total.inside.algebra.sum(*(c for c, _ in terms)).coefficient
        and _has_poles_apart(total, terms)
    ):
        terms = [(c, total.inside.algebra.sum(shape, terms[0][1].scaled(-1))) for c, shape in terms[1:]]
    return total.combined((as_term(c), evaluate(total.over(as_term(shape)))) for c, shape in terms)


def _has_poles_apart(total: Total, terms: list[tuple[Form, Form]]) -> bool:
    """As in Frullani's integrals, where only the differences of the terms converge."""
    return seems_to_diverge(Integral(total.scope, total.over(as_term(terms[0][1]))))


def _by_bessel_series(integrand: Integrand) -> Theorem | None:
    return by_series(integrand) if "besseli" in integrand.total.body.ops else None


def _by_poles(integrand: Integrand) -> Theorem | None:
    """For a rational function times logarithms, arctangents or a wave."""
    total = integrand.total
    waves = WAVES if total.x not in integrand.singular else ()  # over x, they have methods of their own
    has_calls = any(base.op in waves or lone_call(integrand, base) for base in integrand.bases)
    return by_fractions(total, fewest_poles=2) if has_calls and total.scope.depth < 5 else None


def _by_halves(integrand: Integrand) -> Theorem | None:
    """Split at the vertex of a square, at a zero of a base, or at a multiple of pi."""
    total, inside, x = integrand.total, integrand.inside, integrand.x
    if infinite(total.lo) and infinite(total.hi):
        return in_two_halves(total, integrand.vertex or ZERO)
    poles = [base for base, n in integrand.bases.items() if not inside.shows(as_term(n), ">=", 0)]
    points = [root for base in poles for root in sign_changes(total, base)]
    points += [integrand.vertex] if integrand.vertex and integrand.singular and integrand.is_elementary else []
    points += [ZERO] * (
        not infinite(total.hi) and not infinite(total.lo) and total.scope.normal(total.lo + total.hi) is ZERO
    )
    return split_at(total, points + (lattice(total, x / PI) if total.body.ops & {"sin", "cos"} else []))
