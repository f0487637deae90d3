"""The random variables that hypotheses declare, and the draws that they stand for."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple, NoReturn

from ..errors import InputError
from .draws import UNIFORM, draw
from .members import Member, member_of
from .names import DRAWN, SEQUENCE
from .sequences import is_element
from .substitution import Lambda, substitute
from .terms import Term, conjuncts, make, subterms, variable

HOW_TO_DECLARE = "Declare one by a hypothesis such as X ~ Normal(mean=m, sd=s), or random(X, Y) for any joint law."
ALWAYS_RANDOM = ("X", "Y", "Z")


class Declared(NamedTuple):
    member: Member
    conditions: Term
    counter: Term | None  # the index of a sample


def key_of(term: Term) -> str:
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
        yield from [term] * bool(key_of(term))
        yield from (part for arg in term.args for part in _bare(arg))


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
        return [t for term in terms for t in subterms(term, under_binders=True) if key_of(t) in self]

    def bare_in(self, term: Term) -> list[Term]:
        return list(dict.fromkeys(t for t in _bare(term) if t.name in self))

    # Declaring

    def declare(self, hypotheses: Iterable[Term]) -> None:
        parts = [for_any_index(part) for hypothesis in hypotheses for part in conjuncts(hypothesis)]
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
        self._refuse_dependence(parts)
        if self.general and self.declared and (not was_general or any(part.op == "~" for part in parts)):
            listed = ({arg.name for arg in part.args} for part in parts if part.name == "independent")
            if {*self.general, *self.declared} not in listed:
                raise InputError(
                    "A variable of random(...) may depend on one with a law. Use them together only with "
                    "independent(...), listing all the random variables."
                )
        keys = {key_of(t) for part in parts for t in subterms(part, under_binders=True)}
        self.mentioned |= keys
        stating = (part for part in parts if part not in self.derived.values())
        self.constants |= {key_of(t) for part in stating for t in subterms(part, under_binders=True)}
        declaring = [subject_of(part.args[0]).name for part in parts if part.op == "~"]
        declaring += [name for name in (*self.general * (not was_general), *self.derived) if self._is_new(name, parts)]
        if late := sorted(before.intersection(declaring)):
            raise InputError(f"{late[0]} was a number in an earlier hypothesis; declare it as random first.")
        for name in self.declared:
            self.ancestors(name)

    def _is_new(self, name: str, parts: list[Term]) -> bool:
        return name not in self.derived or self.derived[name] in parts

    def _refuse_second(self, *names: str) -> None:
        for name in (name for name in names if name in self):
            raise InputError(f"{name.removesuffix(SEQUENCE)} is declared as a random variable twice.")

    def _declare_law(self, left: Term, law: Term) -> None:
        subject = subject_of(left)
        if not key_of(subject) or len(subject.args) > 1 or any(index.op != "variable" for index in subject.args):
            raise InputError(
                f"A hypothesis gives the law of a name, or of a sample such as X[i], and not of {subject!r}."
            )
        self._refuse_second(subject.name)
        self.declared[subject.name] = Declared(*member_of(law), subject.args[0] if subject.args else None)

    def _refuse_other_parents(self, left: Term, law: Term) -> None:
        parents, conditions = self.named_in(law), left.args[1:] if left.op == "given" else ()
        if any(parent.name in self.general for parent in self.named_in(self.written_out(law))):
            raise InputError(f"The parameters of {law!r} may hold only random variables that have a law.")
        for name in sorted(name for name in law.free if name in ALWAYS_RANDOM and name not in self):
            self.refuse_unclear(variable(name), law)
        if "statistic" in law.ops:
            raise InputError(f"Give the parameters of {law!r} names, and state their values in other hypotheses.")
        if conditions and not (all(map(key_of, conditions)) and set(parents) == set(self.named_in(*conditions))):
            raise InputError(
                f"A law in a hypothesis is conditional on the random variables in its parameters, and on no more. "
                f"Write {subject_of(left)!r} ~ {law!r}."
            )

    def _refuse_dependence(self, hypotheses: list[Term]) -> None:
        """Cov(X, Y) == r would only say that r is 0."""
        stated = [set(part.args) for part in hypotheses if part.op == "predicate" and part.name == "independent"]
        for statistic in (t for h in hypotheses for t in subterms(h, under_binders=True) if t.op == "statistic"):
            named = list(dict.fromkeys(self.named_in(self.written_out(statistic))))
            are_unrelated = all(t.name in self.declared and not self.parents(t.name) for t in named)
            if named[1:] and are_unrelated and not any(set(named) <= listed for listed in stated):
                raise InputError(
                    f"A hypothesis on {statistic!r} may make {named[0]!r} and {named[1]!r} dependent, but variables "
                    "with a law are independent. If they are, say so with independent(...). If not, put one in the "
                    "parameters of the other, or declare both by random(...)."
                )

    def _defines(self, part: Term) -> bool:
        """Whether it is like `Z == (X - m)/s`, where Z is nothing else."""
        if part.op != "==" or not (name := key_of(part.args[0])) or name in self:
            return False
        is_circular = any(key_of(t) == name for t in subterms(self.written_out(part.args[1]), under_binders=True))
        is_head = all(index.op == "variable" for index in part.args[0].args)
        return is_head and not is_circular and not key_of(part.args[1]) and bool(self.bare_in(part.args[1]))

    def _declare_independent(self, statement: Term, was_general: bool) -> None:
        names = [arg.name for arg in statement.args if arg.op == "variable"]
        if len(set(names)) < max(len(statement.args), 2) or any(n not in self or n in self.derived for n in names):
            raise InputError(f"{statement!r} must list two or more declared random variables, and nothing else.")
        lines = [{name, *self.ancestors(name)} for name in names if name in self.declared]
        if sum(map(len, lines)) > len(set().union(*lines)):
            raise InputError(f"{statement!r} contradicts their laws, which tie them through a parameter.")
        if len(general := [name for name in names if name in self.general]) > 1:
            if self.independent or was_general:
                raise InputError("State independence once, together with random(...), as in independent(X, Y, Z).")
            self.independent = general

    def parents(self, name: str) -> list[Term]:
        return self.named_in(*map(self.written_out, self.declared[name].member.parameters.values()))

    @property
    def unrelated(self) -> list[str]:
        """The single variables that are independent only because that is the convention."""
        return [name for name, law in self.declared.items() if law.counter is None and not self.parents(name)]

    def ancestors(self, name: str, children: tuple[str, ...] = ()) -> set[str]:
        if name in children:
            raise InputError(f"The law of {name.removesuffix(SEQUENCE)} depends on itself.")
        parents = {parent.name for parent in self.parents(name)}
        return parents.union(*(self.ancestors(parent, (*children, name)) for parent in parents))

    def declares(self, hypothesis: Term) -> bool:
        part = for_any_index(hypothesis)
        return part.op == "~" or part in self.derived.values() or part.op == "predicate" and bool(self.named_in(part))

    # Meanings

    def member(self, variable: Term) -> Member:
        member, _, index = self.declared[variable.name]
        member = Member(member.family, {key: self.written_out(value) for key, value in member.parameters.items()})
        return member.given({index.name: variable.args[0]}) if index else member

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
        if key_of(term) in self:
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
            member = self.member(make("call", i, name=name) if name.endswith(SEQUENCE) else variable(name))
            member = Member(member.family, {key: self.drawn(value, seed) for key, value in member.parameters.items()})
            if name.endswith(SEQUENCE):
                functions[name] = Lambda((i.name,), draw(name, member, seed, i))
            else:
                values[name] = draw(name, member, seed)
        return substitute(term, values, functions)

    def _sources(self) -> list[str]:
        """Any joint law is that of functions of these uniform draws, the independent variables having one each."""
        return [next(name for name in self.general if name not in self.independent), *self.independent]

    def refuse_unclear(self, name: Term, place: Term) -> NoReturn:
        other = "use a small letter" + ", or mention it in a hypothesis" * (name.name not in ALWAYS_RANDOM)
        raise InputError(
            f"{name!r} in {place!r} may be a random variable or a constant. {HOW_TO_DECLARE} For a constant, {other}."
        )


def subject_of(left: Term) -> Term:
    return left.args[0] if left.op == "given" else left


def for_any_index(statement: Term) -> Term:
    """`forall(i, X[i] ~ ...)` declares the sample, as `X[i] ~ ...` does."""
    body = statement.args[0] if statement.op == "forall" else statement
    return body if body.op == "~" and variable(statement.name) in subject_of(body.args[0]).args else statement
