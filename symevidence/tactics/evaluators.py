"""The tactic that finds the value of each kind of binder."""

from functools import partial

from ..kernel.theorem import Theorem
from ..syntax.binders import AVERAGES
from ..syntax.terms import Term, make
from .calculus.integrals import integrate
from .calculus.limits import differentiate, take_limit
from .calculus.products import multiply_out
from .calculus.sums import summate
from .calculus.under_sums import under_sums
from .probability.expectations import expect
from .scope import Scope, first


def _slope(scope: Scope, derivative: Term) -> Theorem:
    """A sum without data may have a closed form, which is better differentiated."""
    methods = (under_sums, differentiate) if "call" in derivative.ops else (differentiate, under_sums)
    return first(*(partial(method, scope, derivative) for method in methods), otherwise=make("defined", derivative))


EVALUATORS = {
    "Integral": integrate,
    "Sum": summate,
    "Product": multiply_out,
    "Limit": take_limit,
    "Derivative": _slope,
    **dict.fromkeys(AVERAGES, expect),
}
