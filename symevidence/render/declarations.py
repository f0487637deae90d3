"""Hypotheses that declare random variables, with what they imply written in: conditions, and that a sample is iid."""

from collections.abc import Iterable

from ..syntax import randoms
from ..syntax.notation import Definition, used_definitions
from ..syntax.sequences import is_element
from ..syntax.terms import Term, make, subterms


def is_random(statement: Term) -> bool:
    return statement.op == "predicate" and statement.name == "random"


def is_declaration(hypothesis: Term) -> bool:
    return hypothesis.op == "~" or is_random(hypothesis)


def subject_of(declaration: Term) -> Term:
    return randoms.subject_of(declaration.args[0])


def conditions_of(declaration: Term) -> tuple[Term, ...]:
    return declaration.args[0].args[1:] if declaration.args[0].op == "given" else ()


def with_implications(hypotheses: Iterable[Term], definitions: Iterable[Definition] = ()) -> list[Term]:
    """For display only. As a claim, `X[i] ~ law` says nothing of independence, so only a hypothesis is marked."""
    hypotheses = list(map(randoms.for_any_index, hypotheses))
    names = {subject_of(h).name for h in hypotheses if h.op == "~"}
    equations = [h.args for h in hypotheses if h.op == "==" and h.args[0].op in ("variable", "call")]
    definitions = [*definitions, *(Definition(head, body, body) for head, body in equations)]

    def declared(hypothesis: Term) -> Term:
        subject, law = subject_of(hypothesis), hypothesis.args[1]
        sources = [law, *(d.shown for d in used_definitions(definitions, [law]))]
        parts = (t for source in sources for t in subterms(source, under_binders=True))
        parents = dict.fromkeys(t for t in parts if t.op in ("variable", "call") and t.name in names)
        conditions = conditions_of(hypothesis) or parents
        indices = subject.free if is_element(subject) else frozenset()
        mark = "" if not indices else "ind" if any(indices & source.free for source in sources) else "iid"
        return make("~", make("given", subject, *conditions) if conditions else subject, law, name=mark)

    return [declared(h) if h.op == "~" else h for h in hypotheses]
