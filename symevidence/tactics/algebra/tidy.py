"""Writing a normal form the way a person would. The result is a proposal, which the kernel checks."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import cache
from itertools import product

from flint import fmpz

from ...functions import ABBREVIATIONS, TRANSCENDENTAL, WAVES
from ...kernel.algebra import NOUGHT, UNITY, Form, as_term, atom, constant
from ...kernel.errors import Rejected
from ...syntax.binders import DISCRETE
from ...syntax.substitution import body_at, canonical, fresh, replace, substitute
from ...syntax.terms import BINDERS, CALCULUS, Term, add, lift, make, mul, subterms, variable
from ...syntax.walk import without_minus
from ..scope import Scope
from .shapes import is_transcendental, polynomial_of, powers, summands

Factors = list[tuple[Term, Form]]


def tidy(scope: Scope, term: Term, familiar: Iterable[Term] = (), like: Iterable[Term] = ()) -> Term:
    """An equal term. It reuses the familiar terms where they fit, and keeps the order of the symbols in `like`."""
    familiar, like = list(familiar), list(like)
    with suppress(Rejected):
        calls = [t for source in (*like, term) for t in subterms(source, under_binders=True) if t.op in ABBREVIATIONS]
        for call in dict.fromkeys(t for t in calls if t.free and t.free <= term.free):
            if (short := _abbreviated(scope, term, call, name := scope.fresh("z", term, *like))) is not None:
                return substitute(tidy(scope, short, familiar, like), {name.name: call})
    return _rewritten(scope, term, familiar, like)


def _abbreviated(scope: Scope, term: Term, call: Term, name: Term) -> Term | None:
    """The term with a name for a call such as Phi(x), which the normal form has turned into a sum with erf."""
    normal, plain = scope.normal(term), scope.normal(call)
    cores = [t for t in subterms(plain) if t.op in TRANSCENDENTAL - WAVES - {"exp", "log"} and t.free == call.free]
    for core in (core for core in cores[:1] if core in subterms(normal)):
        if line := polynomial_of(scope, scope.form(replace(plain, core, name)), name, 1):
            return replace(normal, core, (name - line[0]) / line[1]) if scope.shows(line[1], "!=", 0) else None
    return None


def _rewritten(scope: Scope, term: Term, familiar: list[Term], like: list[Term]) -> Term:
    try:
        writer = _Writer(scope, [*like, term])
        for known in (known for known in familiar if known.free <= term.free):  # or it would bring in other names
            writer.learn(known, is_named=True)
        parts = [t for source in (term, *like) for t in subterms(source, under_binders=True) if t.free <= term.free]
        raised = (t for t in parts if t.op in ("sqrt", "pow") and not t.args[-1].is_integer_literal)
        bases = [base for t in raised for base in (t.args[0], *(t.args[0].args if t.args[0].op == "div" else ()))]
        inner = [t for base in bases for t in subterms(base) if t.op == "add" and t.size < 12]
        for known in sorted(
            {*bases, *inner}, key=lambda base: (base.size, base.digest)
        ):  # their scale is the natural one
            with suppress(Rejected):
                main = writer.main_sum(scope.form(known)) if known.ops.isdisjoint(BINDERS) else None
                if main is not None and main not in writer.spellings:
                    is_authored = known.op == "add" and any(
                        known in subterms(source, under_binders=True) for source in like
                    )
                    spelling = min(
                        writer.sum(scope.form(known)),
                        known,
                        key=lambda t: writer.cost(t) - 6 * (t is known and is_authored),
                    )
                    if spelling.op == "add" or len(scope.form(known).powers) == 1:
                        writer.learn(spelling)
        for total in sorted(
            (t for t in subterms(term) if t.op == "add" and is_transcendental(t)), key=lambda t: t.size
        ):
            if (main := writer.main_sum(scope.form(total))) and main not in writer.spellings and "log" not in total.ops:
                by_parts = add(*(writer.written(scope.form(part)) for part in summands(total)))  # as for a mixture
                if main.size > 60 or writer.cost(by_parts) < writer.cost(writer.written(scope.form(total))):
                    writer.learn(by_parts)
        return writer.written(scope.form(term))
    except (Rejected, RecursionError):
        return term


def _is_whole(power: Form) -> bool:
    return power.is_number and power.coefficient.denominator == 1


def _is_negated(term: Term) -> bool:
    return all(without_minus(part) is not None for part in (term.args if term.op == "add" else [term]))


def _renamed(term: Term) -> Term:
    """With ordinary names for the bound variables that the normal form has renamed."""
    if term.op in BINDERS and term.name.startswith("#"):
        point = term.args[-1]
        usual = (
            point.name if term.op == "Derivative" and point.op == "variable" else "i" if term.op in DISCRETE else "x"
        )
        name = fresh(usual, term.args[0].free)
        term = Term(term.op, (body_at(term, variable(name)), *term.args[1:]), name)
    return term.with_args(map(_renamed, term.args))


class _Writer:
    def __init__(self, scope: Scope, sources: list[Term]) -> None:
        self.scope, self.algebra = scope, scope.algebra
        names = (t.name for source in sources for t in subterms(source, under_binders=True) if t.op == "variable")
        self.rank = {name: rank for rank, name in enumerate(dict.fromkeys(names))}
        self.as_written = {canonical(t): t for source in sources for t in subterms(source) if t.ops & BINDERS}
        self.spellings: dict[Term, tuple[Term, Form]] = {}  # by the largest sum among their factors
        self.named: dict[Term, Form] = {}
        self.written, self.sum, self.pieces = cache(self._written), cache(self._sum), cache(self._pieces)

    def main_sum(self, form: Form) -> Term | None:
        sums = [base for base, n in form.powers if base.op == "add" and n == 1]
        return max(sums, key=lambda base: base.size, default=None)

    def learn(self, term: Term, is_named: bool = False) -> None:
        with suppress(Rejected):
            if term.ops.isdisjoint(CALCULUS - {"Derivative"}) and (form := self.scope.form(term)).powers:
                is_plain = not form.exponent and all(base.op != "Abs" for base, _ in form.powers)
                if (
                    (main := self.main_sum(form))
                    and (is_plain or term.op == "add")
                    and powers(self.scope, form).bases.get(main) == UNITY
                ):
                    self.spellings.setdefault(main, (term, form))
                if is_named:
                    self.named[term] = form

    def cost(self, term: Term) -> int:
        return 1 if term in self.named else 1 + sum(map(self.cost, term.args))

    def order(self, term: Term) -> tuple[int, int, int]:
        kind = 0 if not term.free else 3 if term.op in TRANSCENDENTAL else 1 + (self.cost(term) > 3)
        return kind, min((self.rank.get(name, 99) for name in term.free), default=-1), term.size

    def _written(self, form: Form) -> Term:
        if form.is_number:
            return lift(form.coefficient)
        options = [term for term, known in self.named.items() if known == form]
        if options:
            return options[0]
        options = [self.product(form, scales) for scales in self._rescalings(form)]
        sums = [(base, n) for base, n in form.powers if base.op == "add" and n > 0]
        if len(sums) == 1 and sums[0][1] == 1 and sums[0][0] not in self.spellings and len(sums[0][0].args) <= 6:
            options.append(self.sum(form))
        return min(options, key=self.cost)

    # Products

    def _rescalings(self, form: Form) -> Iterator[dict[Term, Form]]:
        """A sum of exponentials is normalised so that none has a negative power; try the other choices too."""
        yield {}
        for base in (base for base in powers(self.scope, form).bases if base.op == "add" and "exp" in base.ops):
            generators = [t for t in subterms(base) if t.op == "exp"][:3]
            for choice in product((0, -1), repeat=len(generators)):
                yield {base: self.scope.form(mul(*(g**n for g, n in zip(generators, choice, strict=True))))}

    def _exponents(self, form: Form) -> dict[Term, Form]:
        """The power of each base, the primes of the coefficient among them."""
        bases = powers(self.scope, form).bases
        for part, sign in ((form.coefficient.numerator, 1), (form.coefficient.denominator, -1)):
            for prime, n in fmpz(abs(part)).factor_smooth(15, 0):
                bases[lift(int(prime))] = self.algebra.sum(bases.get(lift(int(prime)), NOUGHT), constant(sign * int(n)))
        return bases

    def product(self, form: Form, scales: dict[Term, Form] | None = None) -> Term:
        if form.is_number:
            return lift(form.coefficient)
        algebra = self.algebra
        plain, factors = form, []
        for base, n in sorted(form.powers, key=lambda pair: -pair[0].size):
            if base in self.spellings and "gamma" in base.ops:  # its cofactor changes which gamma functions are left
                plain = algebra.quotient(plain, algebra.power(self.spellings[base][1], int(n)))
                factors.append((self.spellings[base][0], constant(n)))
        plain, gammas = self._with_gammas_whole(plain)
        factors += gammas
        for term, known in self.named.items():  # a named product, such as a ratio of two unknowns
            if len(known.powers) > 1 and not self.main_sum(known) and set(known.powers) <= set(plain.powers):
                plain, factors = algebra.quotient(plain, known), [*factors, (term, UNITY)]
        bases, exponent = self._exponents(plain), powers(self.scope, plain).exponent
        while bases:
            base = max(bases, key=lambda base: (base.size, base.digest))
            if not (power := bases.pop(base)).coefficient:
                continue
            shown, cofactor = self._spelling(base, (scales or {}).get(base, UNITY), _is_whole(power))
            for other, times in self._exponents(cofactor).items():
                bases[other] = algebra.sum(bases.get(other, NOUGHT), algebra.product(power, times).scaled(-1))
            exponent = algebra.sum(exponent, algebra.product(power, powers(self.scope, cofactor).exponent).scaled(-1))
            whole = dict(plain.powers).get(base, 0)
            if (make("Abs", base) in dict(plain.powers) or not power.is_number) and not algebra.never(
                self.scope.form(shown), "<"
            ):
                if whole % 2:
                    factors.append((shown, constant(whole)))
                shown, power = make("Abs", shown), algebra.sum(power, constant(-whole * (whole % 2)))
            factors.append((shown, power))
        if exponent.coefficient:
            factors.append((make("exp", self.written(exponent)), UNITY))
        term = self._assembled(factors)
        if self.scope.form(term) != form.scaled(-1):
            return term
        for i, (base, power) in enumerate(factors):  # a difference, or the logarithm of a ratio, can absorb the sign
            is_difference = (
                base.op == "add" and any(map(without_minus, base.args)) or base.op == "log" and base.args[0].op == "div"
            )
            if (
                is_difference
                and base not in self.named
                and _is_whole(power)
                and power.coefficient % 2
                and not algebra.never(self.scope.form(base), "<")
            ):
                return self._assembled([*factors[:i], (self.sum(self.scope.form(-base)), power), *factors[i + 1 :]])
        return -term

    def _spelling(self, base: Term, scale: Form, may_be_negative: bool) -> tuple[Term, Form]:
        """How to write a base, and the factor by which that differs from it."""
        form = self.scope.form(base)
        if base in self.spellings and (may_be_negative or not self.algebra.never(self.spellings[base][1], ">")):
            return self.spellings[base][0], self.algebra.quotient(self.spellings[base][1], form)
        if base.op == "log":
            sign = -1 if self.algebra.never(form, ">") else 1
            return make("log", self.written(self.algebra.exp(form.scaled(sign)))), constant(sign)
        if base.op != "add":
            is_opaque = base.op in (*BINDERS, "Piecewise")
            return _renamed(self.as_written.get(base, base)) if is_opaque else base.with_args(
                self.spread(self.scope.form(arg)) for arg in base.args
            ), UNITY
        options = [self.algebra.product(form, scale).scaled(sign) for sign in (1, -1)]

        def badness(option: Form) -> tuple[object, ...]:
            terms = self.sum(option).args if self.sum(option).op == "add" else [self.sum(option)]
            return sum(map(_is_negated, terms)), self.order(terms[0])

        chosen = next((option for option in options if self.algebra.never(option, "<")), None) or min(
            options, key=badness
        )
        return self.sum(chosen), self.algebra.quotient(chosen, form)

    def _with_gammas_whole(self, form: Form) -> tuple[Form, Factors]:
        """Take out the gamma functions, each with the linear factors that shifting its argument absorbs."""
        factors = []
        for base, power in powers(self.scope, form).bases.items():
            if base.op == "gamma" and _is_whole(power):
                shifts = [self.scope.form(base.args[0] + j) for j in (0, -1, 1, -2, 2, 3)]
                allowed = [z for z in shifts if z is shifts[0] or self.algebra.never(z, "<=")]
                rests = {
                    z: self.scope.form(as_term(form) / make("gamma", as_term(z)) ** power.coefficient) for z in allowed
                }
                z, form = min(rests.items(), key=lambda rest: sum(abs(b.size * n) for b, n in rest[1].powers))
                factors.append((make("gamma", self.spread(z)), power))
        return form, factors

    def spread(self, form: Form) -> Term:
        """Prefer a + n/2 to (2*a + n)/2."""
        is_linear = len(form.powers) == 1 and form.powers[0][0].op == "add" and form.powers[0][1] == 1
        options = [self.sum(form)] * is_linear + [self.written(form)]
        return min(options, key=lambda term: self.cost(term) - 2 * (term.op == "add"))

    def _assembled(self, factors: Factors) -> Term:
        for divisor in sorted(
            {base for _, power in factors for base, n in power.powers if n < 0 and base.free}, key=self.order
        ):
            if len(under := [factor for factor in factors if dict(factor[1].powers).get(divisor) == -1]) > 1:
                root = self.scope.form(self._spelling(divisor, UNITY, True)[0])  # one root of a product
                inner = self._assembled([(base, self.algebra.product(power, root)) for base, power in under])
                return self._assembled([(inner, self.algebra.power(root, -1)), *(f for f in factors if f not in under)])
        number, groups = Fraction(1), defaultdict(list)
        for base, power in factors:
            if base.op == "number" and _is_whole(power):
                number *= base.number**power.coefficient.numerator
            elif power.coefficient:
                is_below = _is_negated(self.spread(power))
                groups[power.scaled(-1 if is_below else 1), base if _is_whole(power) else None].append((base, is_below))
        above, below = [lift(number.numerator)], [lift(number.denominator)]
        for (power, _), members in groups.items():
            top, bottom = (
                self._merged([base for base, is_below in members if is_below == side]) for side in (False, True)
            )
            base = bottom if top is lift(1) else top / bottom
            (below if top is lift(1) else above).append(
                make("sqrt", base) if power == constant(Fraction(1, 2)) else base ** self.spread(power)
            )
        return self._merged(above) / self._merged(below)

    def _merged(self, factors: list[Term]) -> Term:
        number = Fraction(1)
        for factor in factors:
            number *= factor.number if factor.op == "number" else 1
        return mul(number, *sorted((factor for factor in factors if factor.op != "number"), key=self.order))

    # Sums

    def _sum(self, form: Form) -> Term:
        """The shortest of several ways to group the terms."""
        pieces = self.pieces(form)
        if len(pieces) < 2:
            return self.product(form)
        options, names = [], as_term(form).free
        signed = [pair for t, known in self.named.items() for pair in ((t, known), (-t, known.scaled(-1)))]
        for term, known in signed:
            if term.free <= names and len(self.pieces(known)) <= len(pieces):
                rest = self.algebra.sum(form, known.scaled(-1))
                if len(self.pieces(rest)) + len(self.pieces(known)) <= len(pieces):
                    options.append(self._joined([term, self.written(rest)]) if rest.coefficient else term)
        tables = [dict(piece.powers) for piece in pieces]
        degrees = {base: [table.get(base, 0) for table in tables] for table in tables for base in table}
        grouping = [base for base, ns in degrees.items() if 1 < len(set(ns)) < len(pieces)]
        grouping.sort(key=lambda base: (max(degrees[base]), len(set(degrees[base])), self.order(base), base.digest))
        for base in grouping[: 0 if options else 3 if len(pieces) < 8 else 2]:
            groups = defaultdict(list)
            for piece, n in zip(pieces, degrees[base], strict=True):
                groups[n].append(piece)
            options.append(self._joined([self.written(self.algebra.sum(*group)) for group in groups.values()]))
        if len(pieces) <= 5 or not options:
            options.insert(0, self._joined(self._terms(pieces)))
        return min(options, key=self.cost)

    def _pieces(self, form: Form) -> list[Form]:
        above = Form(form.coefficient, tuple(pair for pair in form.powers if pair[1] > 0))
        rest = self.algebra.quotient(form, above) if form.coefficient else UNITY
        return [self.algebra.product(piece.scaled(n), rest) for n, piece in self.algebra.pieces(above)]

    def _terms(self, pieces: list[Form]) -> list[Term]:
        """Each piece as a term; logarithms with the same factor are gathered into one."""
        terms, logs = [], defaultdict(list)
        for piece in pieces:
            found = [base for base, n in piece.powers if base.op == "log" and n == 1]
            if len(found) == 1:
                sign = 1 if piece.coefficient > 0 else -1
                logs[self.algebra.quotient(piece, atom(found[0])).scaled(sign)].append(atom(found[0]).scaled(sign))
            else:
                terms.append(self.product(piece))
        for factor, group in logs.items():
            sign = -1 if all(log.coefficient < 0 for log in group) else 1
            log = make("log", self.product(self.algebra.exp(self.algebra.sum(*group).scaled(sign))))
            shown = self.written(factor.scaled(sign))
            size = without_minus(shown) or shown
            term = size.args[0] * log / size.args[1] if size.op == "div" else size * log
            terms.append(term if size is shown else -term)
        return terms

    def _joined(self, terms: list[Term]) -> Term:
        def place(term: Term) -> tuple[object, ...]:
            is_late_number = term.op == "number" and term.number != 1
            return (without_minus(term) is not None, is_late_number, min(self.cost(term), 4), self.order(term)[1:])

        flat = [
            part for term in terms for part in (term.args if term.op == "add" and term not in self.named else [term])
        ]
        return add(*sorted(flat, key=place))
