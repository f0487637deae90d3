"""Substitution that never captures a variable, and equality up to the names of bound variables."""

from collections.abc import Container, Mapping
from functools import lru_cache
from typing import NamedTuple

from ..errors import InputError
from .terms import BINDERS, Term, variable


class Lambda(NamedTuple):
    """What stands in for an unknown function."""

    parameters: tuple[str, ...]
    body: Term


Values = Mapping[str, Term]


def fresh(name: str, taken: Container[str]) -> str:
    while name in taken:
        name += "_"
    return name


def substitute(term: Term, values: Values, functions: Mapping[str, Lambda] | None = None) -> Term:
    """Replace free variables and unknown functions, all at once."""
    return _substituted(term, values, functions or {}, {})


def _substituted(term: Term, values: Values, functions: Mapping[str, Lambda], done: dict[Term, Term]) -> Term:
    if term.free.isdisjoint(values) and not (functions and term.ops & {"call", "predicate"}):
        return term
    if term.op == "variable":
        return values[term.name]
    if term in done:
        return done[term]
    is_binder = term.op in BINDERS
    args = [_substituted(arg, values, functions, done) for arg in term.args[is_binder:]]
    if is_binder:
        body = term.args[0]
        inner = {name: values[name] for name in body.free - {term.name} if name in values}
        arriving = {name for f in functions.values() for name in f.body.free - set(f.parameters)}
        name = fresh(term.name, arriving.union(body.free - {term.name}, *(value.free for value in inner.values())))
        done[term] = Term(term.op, (substitute(body, inner | {term.name: variable(name)}, functions), *args), name)
    elif term.op in ("call", "predicate") and term.name in functions:
        parameters, body = functions[term.name]
        if len(parameters) != len(args):
            raise InputError(f"The meaning of {term.name} must take {len(args)} arguments, not {len(parameters)}.")
        done[term] = substitute(body, dict(zip(parameters, args, strict=True)))
    else:
        done[term] = term.with_args(args)
    return done[term]


def body_at(binder: Term, value: Term) -> Term:
    """The body of a binder with a value in place of its variable."""
    return substitute(binder.args[0], {binder.name: value})


@lru_cache(maxsize=1 << 14)
def canonical(term: Term) -> Term:
    """The one spelling shared by all terms that differ only in the names of bound variables."""
    if term.ops.isdisjoint(BINDERS):
        return term
    if term.op not in BINDERS:
        return term.with_args(map(canonical, term.args))
    name = fresh(f"#{term.size}", term.free)
    return Term(term.op, (canonical(body_at(term, variable(name))), *map(canonical, term.args[1:])), name)


def replace(term: Term, old: Term, new: Term) -> Term:
    """Replace a subterm wherever no binder gives its variables another meaning."""
    if term.size <= old.size:
        return new if canonical(term) is canonical(old) else term
    shielded = term.op in BINDERS and term.name in old.free | new.free
    return term.with_args((*term.args[:shielded], *(replace(arg, old, new) for arg in term.args[shielded:])))
