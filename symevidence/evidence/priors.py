"""Priors as users write them: `Gamma(shape=a, rate=b)`, `Density(f, lower=0, upper=oo)`, or a weighted sum."""

from typing import Any, NamedTuple

from ..errors import InputError
from ..laws import LAWS
from ..syntax.members import Member, strictly_between
from ..syntax.notation import Notation, read
from ..syntax.substitution import substitute
from ..syntax.terms import INFINITY, ONE, TRUE, Term, add, all_of, infinite, make, variable

_LAWS = ("Normal", "Gamma", "InverseGamma", "Beta", "StudentT", "Pareto", "Uniform", "Density")
_PLACEHOLDER = "distribution_number_"


class Prior(NamedTuple):
    density: Term
    lower: Term
    upper: Term
    conditions: Term
    components: tuple[tuple[Term, Member], ...] = ()  # with their weights; a Density has none
    mixture: Term = ONE  # the weighted sum as written, with a name for each component

    def inside(self, x: Term) -> Term:
        return strictly_between(self.lower, x, self.upper)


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


def _keywords(law: Term) -> dict[str, Term]:
    name, arguments = law.name, law.args
    wanted = ("lower", "upper") if name == "Density" else LAWS[name].keywords
    usage = f"{name}({'f, ' * (name == 'Density')}{', '.join(f'{keyword}=...' for keyword in wanted)})"
    values = {}
    for argument in arguments[name == "Density" :]:
        if argument.op != "keyword":
            raise InputError(f"{name} takes keywords only, so that a rate is never taken for a scale: write {usage}.")
        if (keyword := argument.name.lower()) not in wanted or keyword in values:
            raise InputError(
                f"{name} {'has two values for' if keyword in values else 'has no keyword'} '{keyword}': write {usage}."
            )
        values[keyword] = argument.args[0]
        if values[keyword].is_statement or infinite(values[keyword]) and name != "Density":
            raise InputError(f"'{keyword}' must be a finite number; otherwise the prior is improper.")
    if not arguments or name != "Density" and values.keys() != set(wanted):
        raise InputError(f"{name} is missing something: write {usage}.")
    return values


def read_prior(text: str, x: Term, notation: Notation) -> Prior:
    if _PLACEHOLDER in text:
        raise InputError(f"'{_PLACEHOLDER}' cannot be part of a name here.")
    laws: list[Term] = []
    mixture = _named_parts(notation.read_laws(text, _LAWS), laws) if "(" in text else ONE
    if not laws:
        raise InputError(f"expected a distribution such as {', '.join(_LAWS)}.")
    keywords, families = list(map(_keywords, laws)), [law.name for law in laws]
    for term in (mixture, *(value for values in keywords for value in values.values())):
        if x.name in notation.expand(term).free:
            raise InputError(f"a parameter, an end or a weight depends on {x.name}, so the prior is circular.")
    if "Density" not in families:
        return mixed(mixture, list(map(Member, families, keywords)), x)
    if mixture.op != "variable" or (density := laws[0].args[0]).is_statement or density.op == "keyword":
        raise InputError("a Density holds one formula and stands alone; write a mixture inside it.")
    lower, upper = keywords[0].get("lower", -INFINITY), keywords[0].get("upper", INFINITY)
    return Prior(density, lower, upper, make("<", lower, upper))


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


def mixed(mixture: Term, members: list[Member], x: Term) -> Prior:
    weights, supports = _weights(mixture), [(member.part("lower"), member.part("upper")) for member in members]
    lower, upper = (
        next(filter(infinite, ends), ends[0] if len(set(ends)) == 1 else make(op, *dict.fromkeys(ends)))
        for op, ends in zip(("Min", "Max"), zip(*supports, strict=True), strict=True)
    )
    densities = {
        f"{_PLACEHOLDER}{position}": member.part("density", x)
        if support == (lower, upper)
        else make("Piecewise", member.part("density", x), member.inside(x), 0, TRUE)
        for position, (member, support) in enumerate(zip(members, supports, strict=True))
    }
    conditions = [member.part("conditions") for member in members]
    if mixture.op != "variable":
        conditions += [*(make(">=", weight, 0) for weight in weights), make("==", add(*weights), 1)]
    components = tuple(zip(weights, members, strict=True))
    return Prior(substitute(mixture, densities), lower, upper, all_of(*conditions), components, mixture)
