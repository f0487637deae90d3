"""Hypotheses that declare random variables, with what they imply written in: conditions, and that a sample is iid."""

from collections.abc import Iterable

from ..syntax.sequences import is_element
from ..syntax.terms import Term, make, subterms


def is_random(statement: Term) -> bool:
    return statement.op == "predicate" and statement.name == "random"


def is_declaration(hypothesis: Term) -> bool:
    return hypothesis.op == "~" or is_random(hypothesis)


def subject_of(declaration: Term) -> Term:
    subject = declaration.args[0]
    return subject.args[0] if subject.op == "given" else subject


def conditions_of(declaration: Term) -> tuple[Term, ...]:
    return declaration.args[0].args[1:] if declaration.args[0].op == "given" else ()


def spelled_out(hypotheses: Iterable[Term]) -> list[Term]:
    """For display only. As a claim, `X[i] ~ law` says nothing of independence, so only a hypothesis is marked."""
    hypotheses = list(hypotheses)
    names = {subject_of(h).name for h in hypotheses if h.op == "~"}
    names |= {arg.name for h in hypotheses if is_random(h) for arg in h.args}

    def declared(hypothesis: Term) -> Term:
        subject, law = subject_of(hypothesis), hypothesis.args[1]
        parents = [t for t in subterms(law) if t.op in ("variable", "call") and t.name in names]
        conditions = conditions_of(hypothesis) or parents
        indices = subject.free if is_element(subject) else frozenset()
        is_chained = any(parent.name == subject.name for parent in parents)
        mark = "" if not indices or is_chained else "ind" if indices & law.free else "iid"
        return make("~", make("given", subject, *conditions) if conditions else subject, law, name=mark)

    return [declared(h) if h.op == "~" else h for h in hypotheses]
