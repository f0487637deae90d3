"""How authors spell the named distributions, and the conventions by which they order the parameters."""

from collections.abc import Mapping
from typing import NamedTuple

from ..laws import LAWS
from ..laws.record import Law
from ..syntax.formulas import parsed
from ..syntax.substitution import substitute
from ..syntax.terms import ONE, Term, make
from .arithmetic import root
from .vocabulary import Usage

_VON_MISES = Law("VonMises(mu, kappa)", "exp(kappa*cos(x - mu))/(2*pi*besseli(0, kappa))", "-oo", "oo", "kappa > 0")
UNCLEAR = "by another convention"
A_DIE = r"\b(a|the|fair) (die|dice)\b"
_TRIALS = r"number of (\w+ )?(trials|tosses|attempts|draws) (\w+ )?(until|up to|needed|required|to get)"
OF_CONVENTIONS = (
    r"paramete?ri[sz]|second (argument|parameter)|(same|the) units (as|of)|inverse variance"
    r"|\b((win|open)?bugs|jags|stan|[rdp](norm|gamma|exp|weibull)|scipy|numpy|matlab)\b"
)
_PARTS = ("rate", "scale", "mean", "variance", "precision", "standard deviation")


class Family(NamedTuple):
    spellings: str  # in lower case, apart from single letters
    conventions: Mapping[str, str]  # a law and its parameters, as formulas in the written ones: a, b and c


def _one(spellings: str, form: str) -> Family:
    return Family(spellings, {"": form})


_FAMILIES = {
    "Normal": Family(
        "N normal norm nor gaussian",
        {"by variance": "Normal a b", "by standard deviation": "Normal a b**2", "by precision": "Normal a 1/b"},
    ),
    "LogNormal": Family(
        "lognormal lognorm ln logn",
        {"by variance": "LogNormal a sqrt(b)", "by standard deviation": "LogNormal a b"},
    ),
    "Exponential": Family("exp exponential expo", {"by rate": "Exponential a", "by scale": "Exponential 1/a"}),
    "Gamma": Family("G gam gamma ga", {"by rate": "Gamma a b", "by scale": "Gamma a 1/b"}),
    "InverseGamma": Family(
        "invgamma inversegamma invgam igamma", {"by scale": "InverseGamma a b", "by rate": "InverseGamma a 1/b"}
    ),
    "Uniform": Family("U unif uniform", {"continuous": "Uniform a b", "discrete": "DiscreteUniform a b"}),
    "Weibull": Family("weibull", {"shape first": "Weibull a b", "scale first": "Weibull b a", UNCLEAR: ""}),
    "Pareto": Family("pareto", {"minimum first": "Pareto b a", "shape first": "Pareto a b", UNCLEAR: ""}),
    "Geometric": Family("geo geom geometric", {"counting failures": "Geometric a", UNCLEAR: ""}),
    "NegativeBinomial": Family(
        "nb nbin negbin negativebinomial", {"counting failures": "NegativeBinomial a b", UNCLEAR: ""}
    ),
    "Beta": _one("bet beta be", "Beta a b"),
    "Bernoulli": _one("bern ber bernoulli", "Bernoulli a"),
    "Binomial": _one("bin binom binomial", "Binomial a b"),
    "BetaBinomial": _one("betbin betabin betabinomial", "BetaBinomial a b c"),
    "Poisson": _one("poiss pois poisson po poi", "Poisson a"),
    "ChiSquared": _one("chi", "ChiSquared a"),
    "StudentT": _one("t student", "StudentT a 0 1"),
    "F": _one("F", "F a b"),
    "Cauchy": _one("cauchy", "Cauchy a b"),
    "Laplace": Family("lap laplace", {"by scale": "Laplace a b", "by rate": "Laplace a 1/b"}),
    "Logistic": _one("logistic", "Logistic a b"),
    "Gumbel": _one("gumbel", "Gumbel a b"),
    "Rayleigh": _one("rayleigh", "Rayleigh a"),
    "VonMises": _one("vm vonmises", "VonMises a b"),
}


def family_of(spelling: str) -> str | None:
    plain = spelling.removeprefix("cal_")
    return next(
        (name for name, f in _FAMILIES.items() if (plain.lower() if plain[1:] else plain) in f.spellings.split()), None
    )


def conventions_of(family: str) -> list[str]:
    return list(_FAMILIES[family].conventions)


def stated_convention(family: str, last: Term, usage: Usage) -> str:
    """The one that the text names, mostly by what it calls the last parameter."""
    if family in ("Geometric", "NegativeBinomial"):
        return UNCLEAR * (usage.says(_TRIALS) and not usage.says("failures"))
    if family == "Uniform":
        return "discrete" * (usage.says(A_DIE) and not usage.says("continuous"))
    if family == "InverseGamma":
        return ""  # authors call the same parameter by either name
    parts = usage.parts.get(last.name) if last.op == "variable" else None
    if last.op == "number":
        parts = {part for part in _PARTS if usage.says(rf"{part} (of )?{last!r}(?!\.?\d)")}
    parts = parts or usage.parts.get(family)
    named = {part for part in _PARTS[:2] if usage.says(rf"{part} paramete?ri|shape[-–/]+{part}")}
    parts = parts or {part for part in named if not usage.says(rf"(not|than|instead of) (\S+ ){{0,3}}\S*{part}")}
    ways = {"by scale" if (family, part) == ("Exponential", "mean") else f"by {part}" for part in parts}
    ways &= _FAMILIES[family].conventions.keys()
    return min(ways) if len(ways) == 1 else ""


class Member(NamedTuple):
    law: Law
    values: dict[str, Term]

    def formula(self, text: str, **more: Term) -> Term:
        return substitute(parsed(text), self.values | more)

    @property
    def ends(self) -> tuple[Term, Term]:
        return self.formula(self.law.lower), self.formula(self.law.upper)

    @property
    def conditions(self) -> Term:
        """Away from the degenerate members."""
        return self.formula(self.law.conditions.replace("<= p <=", "< p <").replace("rate >=", "rate >"))

    @property
    def term(self) -> Term:
        return make(
            "law", *(make("keyword", value, name=key) for key, value in self.values.items()), name=self.law.name
        )


def member(family: str, convention: str, written: list[Term], by_custom: bool = False) -> Member | None:
    """None if the parameters do not fit. `by_custom`, the root of a variance sigma^2 is sigma."""
    name, *formulas = _FAMILIES[family].conventions[convention].split() or [""]
    terms = list(map(parsed, formulas))
    if not name or len({free for term in terms for free in term.free}) != len(written):
        return None
    law, given = LAWS.get(name, _VON_MISES), dict(zip("abc", written, strict=False))
    values = [
        root(given[term.args[0].name]) if by_custom and term.op == "sqrt" else substitute(term, given) for term in terms
    ]
    values = [ONE if value is make("div", 1, 1) else value for value in values]  # so that both conventions agree
    return Member(law, dict(zip(law.keywords, values, strict=True)))
