"""What must be proved of a witness: a value for each variable, and a meaning for each unknown function."""

from collections.abc import Iterable, Iterator, Mapping

from ..syntax.substitution import Lambda, body_at, fresh, substitute
from ..syntax.terms import BINDERS, FALSE, TRUE, Term, all_of, conjuncts, make, subterms, variable
from . import theorem as kernel
from .calculus import domain
from .context import Context

Witness = Mapping[str, Term | Lambda]


def at(statement: Term, witness: Witness) -> Term:
    """What the statement says at the witness."""
    functions = kernel.strict({name: f for name, f in witness.items() if isinstance(f, Lambda)}, statement)
    values = {name: value for name, value in witness.items() if isinstance(value, Term)}
    return substitute(substitute(statement, {}, functions), values)


def with_values_everywhere(function: Lambda) -> Lambda:
    """An example such as `x -> 1/x` is given the value 0 wherever it has none."""
    if Context(()).defined(body := function.body):
        return function
    needs = (need for part in reversed(subterms(body)) if (need := domain(part)).free)
    has_value = all_of(*needs) if body.ops.isdisjoint({"Piecewise", *BINDERS}) else make("defined", body)
    return function._replace(body=make("Piecewise", body, has_value, 0, TRUE))


def meets(given: Iterable[Term], witness: Witness) -> Term:
    """That the hypotheses hold at the witness, whose numbers and functions have values."""
    values = {name: value for name, value in witness.items() if isinstance(value, Term)}
    functions = {
        name: with_values_everywhere(
            f._replace(body=substitute(f.body, {k: v for k, v in values.items() if k not in f.parameters}))
        )
        for name, f in witness.items()
        if isinstance(f, Lambda)
    }
    needs = kernel.instantiate(kernel.assume(all_of(*given)), values | functions).hypotheses
    return all_of(*sorted(needs, key=lambda need: (need.size, need.digest)))


def can_hold(given: Iterable[Term], example: Witness | None) -> Term:
    """That the hypotheses hold at the example or, without one, that they do not fail everywhere."""
    parts = [part for hypothesis in given for part in conjuncts(hypothesis)]
    if example is not None:
        return meets(parts, example)
    nowhere = make("when", all_of(*parts), FALSE)
    for name in sorted(nowhere.free):
        nowhere = make("forall", nowhere, name=name)
    return make("not", nowhere)


def has_values(witness: Witness) -> frozenset[Term]:
    """That each number has a value, and each function has one everywhere, just as it is written."""
    return kernel.instantiate(kernel.assume(TRUE), witness).hypotheses


def cases_of(given: list[Term], claim: Term, witness: Witness) -> Iterator[tuple[list[Term], Term]]:
    """Hypotheses and claims whose failure is this claim's: itself, and each `forall` at the witness's value for it."""
    yield given, claim
    taken = claim.free.union(*(hypothesis.free for hypothesis in given))
    for part in conjuncts(claim):
        if part.op == "forall" and (name := fresh("x" if part.name[0] == "#" else part.name, taken)) in witness:
            body = body_at(part, variable(name))
            conditions, body = (conjuncts(body.args[0]), body.args[1]) if body.op == "when" else ([], body)
            yield from cases_of([*given, *conditions], body, witness)


def has_no_truth(statement: Term) -> Term:
    """That the statement is neither true nor false."""
    return make("not", make("defined", statement))
