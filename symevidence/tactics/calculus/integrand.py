"""An integrand as a core, which decides the method, times a factor that can be multiplied out."""

from collections import defaultdict
from functools import cached_property

from ...functions import FUNCTIONS, WAVES
from ...kernel import theorem as kernel
from ...kernel.algebra import UNITY, Form, as_term, atom
from ...kernel.theorem import Theorem
from ...syntax.substitution import replace, substitute
from ...syntax.terms import Term, infinite, make, mul, subterms
from ..algebra.facts import unfolded
from ..algebra.shapes import is_natural, linear_parts, polynomial_of, powers, separated, slope
from ..scope import Scope, of
from .totals import Total

_ELEMENTARY = frozenset({"variable", "add", "mul", "neg", "div", "pow", "Abs", "log", "exp"})


def _wave_factors(term: Term) -> list[Term]:
    if term.op in ("mul", "div", "Abs"):
        return [wave for arg in term.args for wave in _wave_factors(arg)]
    if term.op == "pow":
        return _wave_factors(term.args[0])
    return [term] * (term.op in WAVES)


class Integral(Total):
    @cached_property
    def inside(self) -> Scope:
        """Knowing on which side of 0 and 1 x lies, which an end may hide, and that a singular wave is positive."""
        inside, x = super().inside, self.x
        for end, way in ((self.lo, ">"), (self.hi, "<")):
            for mark in (0, 1) if end.ops & {*FUNCTIONS, "pow"} else ():
                if self.scope.holds(bound := make(f"{way}=", end, mark)) and not inside.shows(x, way, mark):
                    facts = [
                        self.scope.facts.decide(bound),
                        kernel.assume(make("<", *(end, x)[:: 1 if way == ">" else -1])),
                    ]
                    inside = inside.knowing(inside.solve(make(way, x, mark), facts, normalise=False))
        calls = [t for t in subterms(unfolded(self.written)) if t.op in ("log", "sqrt", "pow", "div")]
        bases = (t.args[t.op == "div"] for t in calls if not t.args[-1].is_integer_literal or t.args[-1].number < 0)
        signs = [make(">", wave, 0) for wave in dict.fromkeys(wave for base in bases for wave in _wave_factors(base))]
        return inside.knowing(
            *filter(None, (inside.deeper(4).attempt(sign) for sign in signs if inside.plausible(sign)))
        )

    def of_zero(self) -> Theorem:
        """Its value, if its body is zero."""
        zero = of(self.x, 0)
        if infinite(self.lo) or infinite(self.hi):
            return self.like(self.apply("improper-antiderivative", f=zero, F=zero))
        return self.like(self.apply("antiderivative", f=zero, F=zero, a=self.lo, b=self.hi))


class Integrand:
    def __init__(self, total: Total) -> None:
        self.total, self.x, self.inside = total, total.x, total.inside
        self.bases, self.exponent = powers(self.inside, total.form, self.x)

    def varying(self, *terms: Term) -> list[Term]:
        return [part for term in terms for part in subterms(term) if self.x.name in part.free]

    @cached_property
    def _parts(self) -> list[Term]:
        return self.varying(*self.bases, as_term(self.exponent))

    @cached_property
    def singular(self) -> list[Term]:
        """The bases at whose zeros it is not analytic: those under a logarithm, a root or a division."""
        logs = [part.args[0].args[0] for part in self._parts if part.op == "log" and part.args[0].op == "Abs"]
        return list(dict.fromkeys([*(base for base, power in self.bases.items() if not is_natural(power)), *logs]))

    @cached_property
    def core(self) -> Term:
        """With each singular base to the power 1."""
        return mul(*self.singular, make("exp", as_term(self.exponent)))

    def _factor_of(self, form: Form) -> Form:
        sums = ((base, n) for base, n in form.powers if base.op == "add" and self.x.name in base.free)
        return UNITY._replace(powers=tuple((base, n) for base, n in sums if n > 0 and base not in self.singular))

    def terms(self) -> list[tuple[Form, Form]]:
        """Coefficients and shapes. No term is more singular than it must be: x - 1 cancels before it is split."""
        inside, algebra, x = self.inside, self.inside.algebra, self.x
        factor, groups = self._factor_of(self.total.form), defaultdict(list)
        for shape, c in self._in_one_logarithm(factor) or linear_parts(inside, factor, x).items():
            monomial = algebra.power(atom(x), int(dict(shape.powers).get(x, 0)))
            groups[algebra.quotient(shape, monomial)].append(algebra.product(c, monomial))
        terms = []
        for kind, monomials in groups.items():
            whole = algebra.product(algebra.quotient(self.total.form, factor), kind, algebra.sum(*monomials))
            polynomial = self._factor_of(algebra.quotient(whole, kind))
            scale, core = separated(inside, algebra.quotient(whole, polynomial), x)
            parts = linear_parts(inside, polynomial, x).items()
            terms += [(algebra.product(scale, c), algebra.product(core, shape)) for shape, c in parts]
        return terms

    def _in_one_logarithm(self, factor: Form) -> list[tuple[Form, Form]]:
        """The factor by powers of the difference of its two logarithms, if they stand only in that."""
        inside, x, term = self.inside, self.x, as_term(factor)
        if len(logs := [part for part in self.varying(term) if part.op == "log"]) != 2:
            return []
        gap = inside.fresh("gap", term)
        shifted = inside.form(replace(term, logs[0], gap + logs[1]))
        if logs[1] in subterms(as_term(shifted)) or len(by_gap := linear_parts(inside, shifted, gap)) < 2:
            return []
        return [
            (inside.form(substitute(as_term(power) * as_term(shape), {gap.name: logs[0] - logs[1]})), c)
            for power, rest in by_gap.items()
            for shape, c in linear_parts(inside, rest, x).items()
        ]

    @property
    def is_elementary(self) -> bool:
        return all(part.op in _ELEMENTARY for part in self._parts)

    @cached_property
    def is_mixture(self) -> bool:
        """Whether the terms of its factor have cores of their own."""
        in_factor, in_core = (
            any(part.op == "exp" for part in self.varying(*terms))
            for terms in ([as_term(self._factor_of(self.total.form))], [*self.singular, as_term(self.exponent)])
        )
        return in_factor and not in_core or not self.is_elementary

    @cached_property
    def rate(self) -> Term | None:
        """The k for which the core is a function of exp(k*x), if x stands in an inner exponent."""
        inner = (t for t in self.varying(*self.singular, as_term(self.exponent)) if t.op == "exp")
        rates = (as_term(slope(self.inside, exponential.args[0], self.x)) for exponential in inner)
        return next((rate for rate in rates if self.x.name not in rate.free), None)

    @cached_property
    def vertex(self) -> Term | None:
        """That of a square in the core."""
        forms = (self.exponent, *map(self.inside.form, self.singular))
        squares = filter(None, (polynomial_of(self.inside, form, self.x, 2) for form in forms))
        return next((self.inside.normal(-b / (2 * a)) for _, b, a in squares), None)

    @property
    def is_bell(self) -> bool:
        """Whether the core is a power of one quadratic, like Student's."""
        is_alone = len(self.singular) == 1 and not self.exponent.coefficient
        return is_alone and self.is_elementary and not self.is_mixture and self.vertex is not None

    @cached_property
    def zeros(self) -> list[Term]:
        """Those of the singular bases that are linear."""
        lines = filter(None, (polynomial_of(self.inside, self.inside.form(base), self.x, 1) for base in self.singular))
        return [self.inside.normal(-b / a) for b, a in lines]

    def is_end(self, point: Term) -> bool:
        ends = self.total.lo, self.total.hi
        return any(not infinite(end) and not self.total.scope.form(end - point).coefficient for end in ends)
