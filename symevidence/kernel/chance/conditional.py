"""Conditional expectations of variables with any law."""

from ...syntax.draws import Weight, expectation, new_variable, regressed
from ...syntax.substitution import Lambda, body_at, substitute
from ...syntax.terms import ONE, TRUE, Term, conjuncts, make
from ..errors import Rejected
from .seeds import Inference, for_all, require


def tower(regression: Term, seed: Term, factor: Lambda) -> Inference:
    """Beside any function of what it is given, a conditional expectation averages as its subject does."""
    if seed.op != "variable" or (parts := regressed(regression, seed)) is None:
        raise Rejected("not a conditional expectation")
    (subject, givens), (parameters, body) = parts, factor
    require(seed.name not in body.free - set(parameters), "the factor depends on more than is given")
    known = substitute(body, dict(zip(parameters, givens, strict=True)))
    left, right = (make("Expectation", known * term, name=seed.name) for term in (regression, subject))
    needs = [make("defined", expectation(subject, seed)), make("defined", right)]
    return Inference(make("==", left, right), [*needs, *(for_all(seed, TRUE, make("defined", g)) for g in givens)])


def at_an_atom(regression: Term) -> Inference:
    """At values of positive probability, it is the expectation given that event."""
    require(regression.op == "Regression", "not a conditional expectation")
    body = body_at(regression, seed := new_variable("w", regression))
    require(body.op == "Piecewise" and len(body.args) == 2, "not a conditional expectation")
    subject, weight = body.args[0], Weight(ONE, body.args[1])
    require(all(part.op == "==" for part in conjuncts(weight.event)), "not a conditional expectation")
    sides = (for_all(seed, TRUE, make("defined", side)) for part in conjuncts(weight.event) for side in part.args)
    needs = [make("defined", expectation(subject, seed)), make("defined", mean := weight.mean(subject, seed)), *sides]
    return Inference(make("==", regression, mean), needs)
