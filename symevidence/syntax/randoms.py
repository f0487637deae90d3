"""The random variables that hypotheses declare, and the draws that they stand for."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple, NoReturn

from ..errors import InputError
from .binders import RANGED
from .draws import UNIFORM, draw, has_moments, new_variable
from .members import Member, member_of
from .names import DRAWN, SEQUENCE
from .sequences import is_element
from .substitution import Lambda, substitute
from .terms import BINDERS, ONE, TRUE, ZERO, Term, all_of, conjuncts, lift, make, subterms, variable

_HOW = "Declare one by a hypothesis such as X ~ Normal(mean=m, sd=s), or random(X, Y) for any joint law."
_ALWAYS_RANDOM = ("X", "Y", "Z")
_LOOKS_RANDOM = re.compile(r"([A-DF-Z](_?\w|_?\d+|bar)?|eps|epsilon|ε)(\[\])?")


class Declared(NamedTuple):
    member: Member
    conditions: Term
    counter: Term | None  # the index of a sample


def _key(term: Term) -> str:
    """The name of a variable, or of the sequence that an element belongs to."""
    return term.name if term.op == "variable" or is_element(term) else ""


def _bare(term: Term) -> Iterable[Term]:
    """Its variables and elements, apart from those that a statistic or a law averages out."""
    if term.op == "statistic":
        conditions = (c for arg in term.args if arg.op == "given" for c in arg.args[1:] if not c.is_statement)
        yield from (
            part for arg in (*conditions, *term.args[1:] * (term.name in ("pdf", "cdf"))) for part in _bare(arg)
        )
    elif term.op != "~":
        yield from [term] * bool(_key(term))
        yield from (part for arg in term.args for part in _bare(arg))


def _oriented(statement: Term) -> Term:
    return make(statement.op.replace(">", "<"), *statement.args[::-1]) if ">" in statement.op else statement


@dataclass
class Randoms:
    declared: dict[str, Declared] = field(default_factory=dict)
    general: list[str] = field(default_factory=list)
    independent: list[str] = field(default_factory=list)  # among the general ones
    derived: dict[str, Term] = field(default_factory=dict)  # each with the equation that defines it
    mentioned: set[str] = field(default_factory=set)  # by any hypothesis
    constants: set[str] = field(default_factory=set)  # by one that does not define a random variable

    def __contains__(self, name: str) -> bool:
        return name in self.declared or name in self.general or name in self.derived

    def __bool__(self) -> bool:
        return bool(self.declared or self.general)

    def named_in(self, *terms: Term) -> list[Term]:
        return [t for term in terms for t in subterms(term, under_binders=True) if _key(t) in self]

    def bare_in(self, term: Term) -> list[Term]:
        return list(dict.fromkeys(t for t in _bare(term) if t.name in self))

    # Declaring

    def declare(self, hypotheses: Iterable[Term]) -> None:
        parts = [_for_any_index(part) for hypothesis in hypotheses for part in conjuncts(hypothesis)]
        was_general, before = bool(self.general), set(self.mentioned)
        for part in parts:
            if part.op == "~":
                self._declare_law(*part.args)
            elif part.op == "predicate" and part.name == "random":
                self._refuse_second(*(arg.name for arg in part.args))
                if was_general:
                    raise InputError("Declare all the variables of random(...) at once.")
                self.general += dict.fromkeys(arg.name for arg in part.args)
        while equation := next((part for part in parts if self._defines(part)), None):
            self.derived[equation.args[0].name] = equation
        for part in parts:
            if part.op == "predicate" and part.name == "independent" and self.named_in(part):
                self._declare_independent(part, was_general)
            elif part.op == "~":
                self._refuse_other_parents(*part.args)
        if self.general and self.declared and (not was_general or any(part.op == "~" for part in parts)):
            listed = ({arg.name for arg in part.args} for part in parts if part.name == "independent")
            if {*self.general, *self.declared} not in listed:
                raise InputError(
                    "A variable of random(...) may depend on one with a law. Use them together only with "
                    "independent(...), listing all the random variables."
                )
        keys = {_key(t) for part in parts for t in subterms(part, under_binders=True)}
        self.mentioned |= keys
        stating = (part for part in parts if part not in self.derived.values())
        self.constants |= {_key(t) for part in stating for t in subterms(part, under_binders=True)}
        declaring = [_subject(part.args[0]).name for part in parts if part.op == "~"]
        declaring += [name for name in (*self.general * (not was_general), *self.derived) if self._is_new(name, parts)]
        if late := sorted(before.intersection(declaring)):
            raise InputError(f"{late[0]} was a number in an earlier hypothesis; declare it as random first.")
        for name in self.declared:
            self._ancestors(name)

    def _is_new(self, name: str, parts: list[Term]) -> bool:
        return name not in self.derived or self.derived[name] in parts

    def _refuse_second(self, *names: str) -> None:
        for name in (name for name in names if name in self):
            raise InputError(f"{name.removesuffix(SEQUENCE)} is declared as a random variable twice.")

    def _declare_law(self, left: Term, law: Term) -> None:
        subject = _subject(left)
        if not _key(subject) or len(subject.args) > 1 or any(index.op != "variable" for index in subject.args):
            raise InputError(
                f"A hypothesis gives the law of a name, or of a sample such as X[i], and not of {subject!r}."
            )
        self._refuse_second(subject.name)
        self.declared[subject.name] = Declared(*member_of(law), subject.args[0] if subject.args else None)

    def _refuse_other_parents(self, left: Term, law: Term) -> None:
        parents, conditions = self.named_in(law), left.args[1:] if left.op == "given" else ()
        if any(parent.name in self.general for parent in self.named_in(self.written_out(law))):
            raise InputError(f"The parameters of {law!r} may hold only random variables that have a law.")
        for name in sorted(name for name in law.free if name in _ALWAYS_RANDOM and name not in self):
            self._refuse_unclear(variable(name), law)
        if "statistic" in law.ops:
            raise InputError(f"Give the parameters of {law!r} names, and state their values in other hypotheses.")
        if conditions and not (all(map(_key, conditions)) and set(parents) == set(self.named_in(*conditions))):
            raise InputError(
                f"A law in a hypothesis is conditional on the random variables in its parameters, and on no more. "
                f"Write {_subject(left)!r} ~ {law!r}."
            )

    def _defines(self, part: Term) -> bool:
        """Whether it is like `Z == (X - m)/s`, where Z is nothing else."""
        if part.op != "==" or not (name := _key(part.args[0])) or name in self:
            return False
        is_circular = any(_key(t) == name for t in subterms(self.written_out(part.args[1]), under_binders=True))
        is_head = all(index.op == "variable" for index in part.args[0].args)
        return is_head and not is_circular and not _key(part.args[1]) and bool(self.bare_in(part.args[1]))

    def _declare_independent(self, statement: Term, was_general: bool) -> None:
        names = [arg.name for arg in statement.args if arg.op == "variable"]
        if len(set(names)) < max(len(statement.args), 2) or any(n not in self or n in self.derived for n in names):
            raise InputError(f"{statement!r} must list two or more declared random variables, and nothing else.")
        lines = [{name, *self._ancestors(name)} for name in names if name in self.declared]
        if sum(map(len, lines)) > len(set().union(*lines)):
            raise InputError(f"{statement!r} contradicts their laws, which tie them through a parameter.")
        if len(general := [name for name in names if name in self.general]) > 1:
            if self.independent or was_general:
                raise InputError("State independence once, together with random(...), as in independent(X, Y, Z).")
            self.independent = general

    def _parents(self, name: str) -> list[Term]:
        return self.named_in(*map(self.written_out, self.declared[name].member.parameters.values()))

    def _ancestors(self, name: str, children: tuple[str, ...] = ()) -> set[str]:
        if name in children:
            raise InputError(f"The law of {name.removesuffix(SEQUENCE)} depends on itself.")
        parents = {parent.name for parent in self._parents(name)}
        return parents.union(*(self._ancestors(parent, (*children, name)) for parent in parents))

    # What a declaration implies

    def declares(self, hypothesis: Term) -> bool:
        part = _for_any_index(hypothesis)
        return part.op == "~" or part in self.derived.values() or part.op == "predicate" and bool(self.named_in(part))

    def implied_by(self, hypothesis: Term) -> Term | None:
        """In the kernel's terms. None if the hypothesis declares nothing."""
        part = _for_any_index(hypothesis)
        if part.op == "predicate" and part.name == "random":
            return all_of(*(has_moments(self.drawn(arg, seed := new_variable("w")), seed) for arg in part.args))
        if part.op != "~" and self.declares(part):
            return TRUE
        if part.op == "~":
            member, conditions, index = self.declared[_subject(part.args[0]).name]
            usual = member.part("usually")
            usual = usual if usual.free and not self._parents(_subject(part.args[0]).name) else TRUE
            wanted = (self._throughout(c) for c in conjuncts(self.written_out(all_of(conditions, usual))))
            return all_of(*(_for_each(index, condition) for condition in wanted))
        if (bare := self.bare_in(self.written_out(part))) and any(t.name in self.declared for t in bare):
            if all(self._is_evident(self.written_out(c)) for c in conjuncts(part)):
                return TRUE
            raise InputError(
                f"The hypothesis {part!r} restricts a random variable whose law is declared. "
                f"To condition on it, write it after a bar, as in E({bare[0]!r} | {part!r})."
            )
        return make("==", make("statistic", part, name="P"), 1) if bare and part.op == "!=" else None

    def _member(self, variable: Term) -> Member:
        member, _, index = self.declared[variable.name]
        member = Member(member.family, {key: self.written_out(value) for key, value in member.parameters.items()})
        return member.given({index.name: variable.args[0]}) if index else member

    def _is_evident(self, condition: Term) -> bool:
        supports = (self._member(t).inside(t) for t in self.named_in(condition) if t.name in self.declared)
        known = [_oriented(part) for support in supports for part in conjuncts(support)]
        return _oriented(condition) in (*known, *(make("<=", *part.args) for part in known if part.op == "<"))

    def _without_positive_factors(self, term: Term) -> Term:
        """A term that is positive just where this one is."""
        if self._is_evident(make(">", term, 0)):
            return ONE
        if term.op in ("mul", "div"):
            return term.with_args(map(self._without_positive_factors, term.args))
        is_root = term.op == "sqrt" or term.op == "pow" and term.args[1].op == "number"
        return ONE if is_root and self._without_positive_factors(term.args[0]) is ONE else term

    def _throughout(self, condition: Term) -> Term:
        """That the condition holds at every value of the random variables in it."""
        if self._is_evident(condition):
            return TRUE
        if condition.op == ">" and condition.args[1] is ZERO:
            condition = make(">", self._without_positive_factors(condition.args[0]), 0)
        if not (parents := self.named_in(condition)):
            return condition
        parent = max(parents, key=lambda t: len(self._ancestors(t.name)))
        member, x = self._member(parent), new_variable("x", condition)
        values, functions = ({}, {parent.name: Lambda(("#i",), x)}) if parent.args else ({parent.name: x}, {})
        if sum(other.name == parent.name for other in parents) > 1:
            raise InputError(f"A parameter may hold only one element of the sample {parent!r}.")
        condition = substitute(condition, values, functions)
        if member.law.is_discrete and (member.part("lower"), member.part("upper")) == (ZERO, ONE):
            return all_of(*(self._throughout(substitute(condition, {x.name: lift(value)})) for value in (0, 1)))
        return self._throughout(make("forall", make("when", member.inside(x), condition), name=x.name))

    # Meanings

    def written_out(self, term: Term) -> Term:
        """Without the variables that equations define."""
        for equation in reversed(self.derived.values()):
            head, body = equation.args
            indices = tuple(index.name for index in head.args)
            term = (
                substitute(term, {}, {head.name: Lambda(indices, body)})
                if indices
                else substitute(term, {head.name: body})
            )
        return term

    def is_discrete(self, term: Term) -> bool:
        """Whether the term plainly has countably many values."""
        if _key(term) in self:
            return term.name in self.declared and self.declared[term.name].member.law.is_discrete
        parts = term.args[::2] if term.op == "Piecewise" else term.args
        return term.op in ("floor", "ceiling", "sign", "Indicator") or all(map(self.is_discrete, parts))

    def drawn(self, term: Term, seed: Term) -> Term:
        """The term with a draw for each random variable."""
        values: dict[str, Term] = {}
        functions: dict[str, Lambda] = {}
        for name in dict.fromkeys(t.name for t in self.named_in(term)):
            if name in self.general:
                sources = [name] if name in self.independent else self._sources()
                values[name] = make("call", *(draw(s, UNIFORM, seed) for s in sources), name=name + DRAWN)
                continue
            i = variable("#i")
            member = self._member(make("call", i, name=name) if name.endswith(SEQUENCE) else variable(name))
            member = Member(member.family, {key: self.drawn(value, seed) for key, value in member.parameters.items()})
            if name.endswith(SEQUENCE):
                functions[name] = Lambda((i.name,), draw(name, member, seed, i))
            else:
                values[name] = draw(name, member, seed)
        return substitute(term, values, functions)

    def _sources(self) -> list[str]:
        """Any joint law is that of functions of these uniform draws, the independent variables having one each."""
        return [next(name for name in self.general if name not in self.independent), *self.independent]

    def refuse_undeclared(self, statistic: Term) -> None:
        """Var(X) would be 0 if X were taken for a number."""
        parts = subterms(statistic, under_binders=True)
        for part in (t for t in parts if _key(t) and t.name not in self):
            if part.name + SEQUENCE in self or part.name.removesuffix(SEQUENCE) in self:
                wanted = f"a sample; write {part.name}[1], say" if not part.args else "not a sample"
                raise InputError(f"In {statistic!r}, {part.name.removesuffix(SEQUENCE)} is {wanted}.")
        if not self.named_in(statistic) and not (self and "Derivative" in statistic.ops):  # a score may be constant
            raise InputError(f"{statistic!r} holds no random variable. {_HOW}")
        subjects = statistic.args[:1] if statistic.op == "~" or statistic.name in ("pdf", "cdf") else statistic.args
        for part in (t for subject in subjects for t in subterms(subject, under_binders=True) if _key(t)):
            is_free = (is_element(part) or part.name in statistic.free) and part.name not in self
            is_explained = part.name in self.constants and part.name not in _ALWAYS_RANDOM
            if is_free and _LOOKS_RANDOM.fullmatch(part.name) and not is_explained:
                self._refuse_unclear(part, statistic)

    def _refuse_unclear(self, name: Term, place: Term) -> NoReturn:
        other = "use a small letter" + ", or mention it in a hypothesis" * (name.name not in _ALWAYS_RANDOM)
        raise InputError(
            f"{name!r} in {place!r} may be a random variable or a constant. {_HOW} For a constant, {other}."
        )

    def refuse_bound(self, binder: Term) -> None:
        """A binder also binds the parameters of the laws under it, as in Derivative(E(X), m)."""
        if binder.op in BINDERS and binder.name in self:
            raise InputError(f"{binder.name} is a random variable, so {binder.op.rstrip('+-')} cannot bind it.")
        for statistic in (
            (t for t in subterms(binder.args[0], under_binders=True) if t.op == "statistic")
            if binder.op in RANGED
            else ()
        ):
            for name in {t.name for t in self.named_in(statistic) if t.name in self.declared}:
                laws = [self.declared[other] for other in (name, *self._ancestors(name))]
                held = (
                    v for member, _, i in laws for v in member.parameters.values() if i is not variable(binder.name)
                )
                if binder.name in statistic.free and any(binder.name in value.free for value in held):
                    raise InputError(
                        f"{binder.name} is a parameter of the law in {statistic!r}, and the {binder.op} may or may not "
                        "vary it. Give its variable another name."
                    )


def _subject(left: Term) -> Term:
    return left.args[0] if left.op == "given" else left


def _for_any_index(statement: Term) -> Term:
    """`forall(i, X[i] ~ ...)` declares the sample, as `X[i] ~ ...` does."""
    body = statement.args[0] if statement.op == "forall" else statement
    return body if body.op == "~" and variable(statement.name) in _subject(body.args[0]).args else statement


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
