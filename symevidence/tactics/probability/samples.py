"""Expectations of sums and products over a sample of any size."""

from ...kernel import theorem as kernel
from ...kernel.algebra import NOUGHT, Form, as_term, atom
from ...kernel.chance.independence import MOST_FACTORS
from ...kernel.theorem import Theorem
from ...syntax.draws import draws_in
from ...syntax.substitution import Lambda, body_at
from ...syntax.terms import Term, add, make, mul, subterms
from ..calculus.totals import Total
from ..scope import right_side
from .averages import Average
from .totals import value_of_total, worked_out


def totals_in(average: Average, term: Term) -> list[Term]:
    return [t for t in subterms(term) if t.op in ("Sum", "Product") and average.is_random(t)]


def by_linearity(average: Average) -> Theorem | None:
    if average.body.op != "Sum" or any(map(average.is_random, average.body.args[1:])):
        return None
    total = Total(average.scope, average.body)
    value = value_of_total(average.scope, total.over(average.over(total.written)))
    return average.apply(
        "of-sum", value, h=Lambda((total.x.name, average.seed.name), total.written), a=total.lo, b=total.hi
    )


def by_cumulants(average: Average, form: Form) -> Theorem | None:
    """A product of sums, and of terms that each hold one element."""
    sums = [base for base, n in form.powers if base.op == "Sum" and n > 0 for _ in range(int(n))]
    rest = Form(form.coefficient, tuple(pair for pair in form.powers if pair[0] not in sums), form.exponent)
    if not 0 < len(sums) <= MOST_FACTORS or totals_in(average, as_term(rest)):
        return None
    singles: dict[Term, list[Term]] = {}
    for factor in factors_of(average, rest):
        if len(indices := {d.args[1] for d in draws_in(factor, average.seed)}) != 1:
            return None
        singles.setdefault(indices.pop(), []).append(factor)
    pairs = [(mul(*factors), index) for index, factors in singles.items()]
    law = kernel.of_chance("cumulants", sums, pairs, average.seed)
    for premise in sorted((h for h in law.hypotheses if h.op in ("<=", "!=")), key=lambda h: h.digest):
        if not average.scope.decided(premise):
            return None
    return average.like(worked_out(average.scope, law))


def factors_of(average: Average, form: Form) -> list[Term]:
    """With one exponential for each term of the exponent."""
    pieces = average.inside.algebra.pieces(form.exponent or NOUGHT)
    return [*(base**n for base, n in form.powers), *(make("exp", as_term(piece.scaled(n))) for n, piece in pieces)]


def as_one_product(average: Average, form: Form) -> Theorem | None:
    """Products, and exponentials of sums, over one range."""
    algebra, totals = average.inside.algebra, totals_in(average, as_term(form))
    if not totals or len({total.args[1:] for total in totals}) > 1:
        return None
    i = average.scope.fresh("i", average.body, average.seed)
    factors, exponents = [], []
    for base, n in form.powers:
        if base.op != "Product":
            return None
        factors.append(body_at(base, i) ** n)
    for n, piece in algebra.pieces(form.exponent or NOUGHT):
        total = next((base for base, power in piece.powers if base.op == "Sum" and power == 1), None)
        if total is None or average.is_random(c := as_term(algebra.quotient(piece.scaled(n), atom(total)))):
            return None
        exponents.append(c * body_at(total, i))
    body = mul(*factors, *([make("exp", add(*exponents))] if exponents else []))
    product = make("Product", body, *totals[0].args[1:], name=i.name)
    law = kernel.of_chance("sample_product", product, average.seed)
    value = value_of_total(average.scope, right_side(law))
    has_value = average.scope.knowing(value).facts.decide(make("defined", right_side(law)))
    return average.like(kernel.chain(average.scope.settle(law, has_value), value))
