"""What the declaration of a random variable implies: the conditions on its parameters."""

from functools import partial

from ..errors import InputError
from .draws import has_moments, new_variable
from .randoms import Randoms, for_any_index, subject_of
from .sequences import is_element
from .substitution import Lambda, substitute
from .terms import ONE, TRUE, ZERO, Term, all_of, conjuncts, lift, make, subterms


def implied_by(randoms: Randoms, hypothesis: Term) -> Term | None:
    """In the kernel's terms. None if the hypothesis declares nothing."""
    part = for_any_index(hypothesis)
    if part.op == "predicate" and part.name == "random":
        return all_of(*(has_moments(randoms.drawn(arg, seed := new_variable("w")), seed) for arg in part.args))
    if part.op != "~" and randoms.declares(part):
        return TRUE
    if part.op == "~":
        member, conditions, index = randoms.declared[subject_of(part.args[0]).name]
        usual = member.part("usually")
        usual = usual if usual.free and not randoms.parents(subject_of(part.args[0]).name) else TRUE
        wanted = (_throughout(randoms, c) for c in conjuncts(randoms.written_out(all_of(conditions, usual))))
        return all_of(*(_for_each(index, condition) for condition in wanted))
    if (bare := randoms.bare_in(randoms.written_out(part))) and any(t.name in randoms.declared for t in bare):
        if all(_is_evident(randoms, randoms.written_out(c)) for c in conjuncts(part)):
            return TRUE
        raise InputError(
            f"The hypothesis {part!r} restricts a random variable whose law is declared. "
            f"To condition on it, write it after a bar, as in E({bare[0]!r} | {part!r})."
        )
    return make("==", make("statistic", part, name="P"), 1) if bare and part.op == "!=" else None


def _is_evident(randoms: Randoms, condition: Term) -> bool:
    supports = (randoms.member(t).inside(t) for t in randoms.named_in(condition) if t.name in randoms.declared)
    known = [_oriented(part) for support in supports for part in conjuncts(support)]
    return _oriented(condition) in (*known, *(make("<=", *part.args) for part in known if part.op == "<"))


def _without_positive_factors(randoms: Randoms, term: Term) -> Term:
    """A term that is positive just where this one is."""
    if _is_evident(randoms, make(">", term, 0)):
        return ONE
    if term.op in ("mul", "div"):
        return term.with_args(map(partial(_without_positive_factors, randoms), term.args))
    is_root = term.op == "sqrt" or term.op == "pow" and term.args[1].op == "number"
    return ONE if is_root and _without_positive_factors(randoms, term.args[0]) is ONE else term


def _throughout(randoms: Randoms, condition: Term) -> Term:
    """That the condition holds at every value of the random variables in it."""
    if _is_evident(randoms, condition):
        return TRUE
    if condition.op == ">" and condition.args[1] is ZERO:
        condition = make(">", _without_positive_factors(randoms, condition.args[0]), 0)
    if not (parents := randoms.named_in(condition)):
        return condition
    parent = max(parents, key=lambda t: len(randoms.ancestors(t.name)))
    member, x = randoms.member(parent), new_variable("x", condition)
    values, functions = ({}, {parent.name: Lambda(("#i",), x)}) if parent.args else ({parent.name: x}, {})
    if sum(other.name == parent.name for other in parents) > 1:
        raise InputError(f"A parameter may hold only one element of the sample {parent!r}.")
    condition = substitute(condition, values, functions)
    if member.law.is_discrete and (member.part("lower"), member.part("upper")) == (ZERO, ONE):
        return all_of(*(_throughout(randoms, substitute(condition, {x.name: lift(value)})) for value in (0, 1)))
    return _throughout(randoms, make("forall", make("when", member.inside(x), condition), name=x.name))


def _oriented(statement: Term) -> Term:
    return make(statement.op.replace(">", "<"), *statement.args[::-1]) if ">" in statement.op else statement


def _for_each(index: Term | None, condition: Term) -> Term:
    if index is None or index.name not in condition.free:
        return condition
    if index.name in substitute(condition, {}, _constants_for(condition)).free:
        raise InputError(
            f"The law needs {condition!r}, which cannot be asked of every integer {index!r}. "
            f"Give the parameter as a sequence, such as v[{index!r}]."
        )
    return make("forall", condition, name=index.name)


def _constants_for(term: Term) -> dict[str, Lambda]:
    elements = (t for t in subterms(term, under_binders=True) if is_element(t))
    return {t.name: Lambda(tuple(f"#{n}" for n in range(len(t.args))), ONE) for t in elements}
