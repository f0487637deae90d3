"""Priors as users write them: `Gamma(shape=a, rate=b)`, `Density(f, lower=0)`, `Improper(f)`, or a weighted sum."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from ..errors import InputError
from ..laws import LAWS
from ..syntax.members import Member, member_of, strictly_between
from ..syntax.notation import Notation, read
from ..syntax.substitution import substitute
from ..syntax.terms import INFINITY, ONE, TRUE, Term, add, all_of, infinite, make, variable

_BY_FORMULA = ("Density", "Improper")
_CHOICES = (*LAWS, *_BY_FORMULA)
_PLACEHOLDER = "distribution_number_"


class Prior(NamedTuple):
    density: Term
    lower: Term
    upper: Term
    conditions: Term
    components: tuple[tuple[Term, Member], ...] = ()  # with their weights; a Density has none
    mixture: Term = ONE  # the weighted sum as written, with a name for each component
    is_improper: bool = False

    @property
    def ends(self) -> tuple[Term, Term]:
        return self.lower, self.upper

    @property
    def formulas(self) -> tuple[Term, Term, Term]:
        """Those that make the law, and so show what it depends on."""
        return self.density, self.lower, self.upper

    @property
    def is_discrete(self) -> bool:
        return any(member.law.is_discrete for _, member in self.components)

    def inside(self, x: Term) -> Term:
        if not self.is_discrete:
            return strictly_between(self.lower, x, self.upper)
        pairs = (self.lower, x), (x, self.upper)
        return all_of(make("integer", x), *(make("<=", *pair) for pair in pairs if not any(map(infinite, pair))))

    def mapped(self, change: Callable[[Term], Term]) -> "Prior":
        """With each of its formulas changed."""
        members = ((change(w), Member(f, {k: change(v) for k, v in m.items()})) for w, (f, m) in self.components)
        density, lower, upper, conditions = map(change, (*self.formulas, self.conditions))
        return Prior(density, lower, upper, conditions, tuple(members), change(self.mixture), self.is_improper)

    def total(self, body: Term, name: str) -> Term:
        """The integral or the sum over its range."""
        return make("Sum" if self.is_discrete else "Integral", body, self.lower, self.upper, name=name)


class PriorText(str):
    """A prior's text, with the SymPy expressions that it was written from."""

    sources: list[Any]


def prior(family: str, *density: Any, **keywords: Any) -> PriorText:
    """A prior from SymPy expressions, as in prior("Gamma", shape=a, rate=b)."""
    arguments = [*(repr(read(f)) for f in density), *(f"{k}={read(v)!r}" for k, v in keywords.items())]
    text = PriorText(f"{family}({', '.join(arguments)})")
    text.sources = [*density, *keywords.values()]
    return text


def _named_parts(term: Term, laws: list[Term]) -> Term:
    """The term with a name in place of each law. The laws are added to the list, in order."""
    if term.op != "law":
        return term.with_args([_named_parts(arg, laws) for arg in term.args])
    laws.append(term)
    return variable(f"{_PLACEHOLDER}{len(laws) - 1}")


def _density(law: Term) -> Prior:
    usage = f"write {law.name}(f, lower=..., upper=...)."
    if not law.args:
        raise InputError(f"{law.name} is missing something: {usage}")
    ends: dict[str, Term] = {}
    for argument in law.args[1:]:
        if argument.op != "keyword":
            raise InputError(f"{law.name} takes keywords only after its formula: {usage}")
        if (keyword := argument.name.lower()) not in ("lower", "upper") or keyword in ends:
            fault = "has two values for" if keyword in ends else "has no keyword"
            raise InputError(f"{law.name} {fault} '{keyword}': {usage}")
        if argument.args[0].is_statement:
            raise InputError(f"'{keyword}' must be a number.")
        ends[keyword] = argument.args[0]
    lower, upper = ends.get("lower", -INFINITY), ends.get("upper", INFINITY)
    return Prior(law.args[0], lower, upper, make("<", lower, upper), is_improper=law.name == "Improper")


def read_prior(text: str, x: Term, notation: Notation, bound: Iterable[str] = ()) -> Prior:
    if _PLACEHOLDER in text:
        raise InputError(f"'{_PLACEHOLDER}' cannot be part of a name here.")
    laws: list[Term] = []
    mixture = _named_parts(notation.read_laws(text, _CHOICES, bound), laws) if "(" in text else ONE
    if not laws:
        raise InputError(f"expected a distribution such as {', '.join(_CHOICES)}.")
    for term in (mixture, *(argument.args[0] for law in laws for argument in law.args if argument.op == "keyword")):
        if x.name in notation.expand(term).free:
            raise InputError(f"a parameter, an end or a weight depends on {x.name}, so the law is circular.")
    if any(law.name in _BY_FORMULA for law in laws):
        if (
            mixture.op != "variable"
            or (found := _density(laws[0])).density.is_statement
            or found.density.op == "keyword"
        ):
            raise InputError("a Density or an Improper holds one formula and stands alone; write a mixture inside it.")
        return found
    members, conditions = zip(*map(member_of, laws), strict=True)
    if len({member.law.is_discrete for member in members}) > 1:
        raise InputError("a mixture of discrete and continuous laws has no density. Use one kind for all its parts.")
    weights = _weights(mixture)
    if mixture.op != "variable":
        conditions += (*(make(">=", weight, 0) for weight in weights), make("==", add(*weights), 1))
    return mixed(mixture, list(members), x, all_of(*conditions))


def _weights(term: Term) -> list[Term]:
    """Of the components, in order. Anything but a weighted sum is refused."""
    holding = [i for i, arg in enumerate(term.args) if any(name.startswith(_PLACEHOLDER) for name in arg.free)]
    if term.op == "variable":
        return [ONE]
    if term.op == "add" and len(holding) == len(term.args):
        return [weight for arg in term.args for weight in _weights(arg)]
    if term.op in ("mul", "neg") and len(holding) == 1 or term.op == "div" and holding == [0]:
        before, inner, after = term.args[: holding[0]], term.args[holding[0]], term.args[holding[0] + 1 :]
        return [term.with_args((*before, weight, *after)) for weight in _weights(inner)]
    raise InputError("a mixture is a weighted sum of named distributions, such as w*Normal(...) + (1 - w)*Normal(...).")


def covers(member: Member, x: Term) -> Term:
    """That a point of a wider range of the same kind is in the member's support."""
    return member.between_ends(x) if member.law.is_discrete else member.inside(x)


def mixed(
    mixture: Term, members: list[Member], x: Term, conditions: Term, covers: Callable[[Member, Term], Term] = covers
) -> Prior:
    weights, supports = _weights(mixture), [(member.part("lower"), member.part("upper")) for member in members]
    lower, upper = (
        next(filter(infinite, ends), ends[0] if len(set(ends)) == 1 else make(op, *dict.fromkeys(ends)))
        for op, ends in zip(("Min", "Max"), zip(*supports, strict=True), strict=True)
    )
    densities = {
        f"{_PLACEHOLDER}{position}": member.part("density", x)
        if support == (lower, upper)
        else make("Piecewise", member.part("density", x), covers(member, x), 0, TRUE)
        for position, (member, support) in enumerate(zip(members, supports, strict=True))
    }
    components = tuple(zip(weights, members, strict=True))
    return Prior(substitute(mixture, densities), lower, upper, conditions, components, mixture)
