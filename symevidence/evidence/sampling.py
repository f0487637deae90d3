"""The derivation of a model's likelihood from the densities of its observations."""

from collections.abc import Iterator

from ..derivation.ledger import Step
from ..derivation.workbench import Workbench
from ..syntax.substitution import fresh, substitute
from ..syntax.terms import Term, all_of, conjuncts, make, mul, variable
from ..tactics.scope import negation
from .model import Model
from .samples import INDEX
from .sufficiency import Kind, Reduction


def _in_range(index: Term, reduction: Reduction) -> Term:
    return all_of(make("integer", index), make("<=", 1, index), make("<=", index, reduction.size))


def _each_row(statement: Term, reduction: Reduction) -> Term:
    return make("forall", make("when", _in_range(INDEX, reduction), statement), name=INDEX.name)


def _about_data(reduction: Reduction, taken: set[str]) -> Iterator[Term]:
    yield from reduction.facts[:2]
    if needs := reduction.sample.needs:
        yield _each_row(all_of(*needs), reduction)
    for statistic in (s for s in reduction.statistics if s.kind in (Kind.LEAST, Kind.MOST)):
        extreme, x, where = variable(statistic.name), reduction.sample.x, variable(fresh("j", taken))
        taken.add(where.name)
        yield _each_row(make(">=" if statistic.kind is Kind.LEAST else "<=", x, extreme), reduction)
        yield from (_in_range(where, reduction), make("==", substitute(x, {INDEX.name: where}), extreme))


def likelihood_statement(model: Model) -> Term:
    product = mul(*(reduction.product for reduction in model.reductions))
    is_reduced = any(reduction.is_reduced for reduction in model.reductions)
    return make("==", product, model.likelihood) if is_reduced else make(">=", product, 0)


def derive_likelihood(d: Workbench, model: Model) -> Step:
    for statistic in model.statistics:
        if statistic.meaning is not None:
            d.let(statistic.name, statistic.meaning)
    d.latex(**model.latex)
    names = {statistic.name for statistic in model.statistics}
    taken = {*model.inputs, *model.priors, *names}
    d.given(*(h for h in map(model.notation.expand, model.given) if h.free.isdisjoint(names)), *model.ranges)
    d.given(*(h for reduction in model.reductions for h in _about_data(reduction, taken)))
    steps = [_of_sample(d, reduction) for reduction in model.reductions]
    statement = likelihood_statement(model)
    return steps[0] if steps[0].shown is statement else d.have(statement, "the samples are independent", using=steps)


def _of_sample(d: Workbench, reduction: Reduction) -> Step:
    if not reduction.is_reduced:
        return d.have(make(">=", reduction.product, 0), "no sufficient statistics were found", using=[])
    cases = []
    if reduction.sample.bounds:
        inside, condition = reduction.likelihood.args[:2]
        with d.case(condition) as case:
            d.have(make("==", reduction.product, inside), "collect the factors", using=[])
        cases.append(case)
        for bound in conjuncts(condition):
            with d.case(negation(bound)) as case:
                d.have(make("==", reduction.product, 0), "the extreme observation has density 0", using=[])
            cases.append(case)
    why = "in each case" if cases else "collect the factors"
    return d.have(make("==", reduction.product, reduction.likelihood), why, using=cases)
