"""Writing a normal form the way a person would. The result is a proposal, which the kernel checks."""

from collections import defaultdict
from collections.abc import Iterable
from fractions import Fraction
from functools import cache

from flint import fmpz

from ..kernel.algebra import NOUGHT, UNITY, Form, as_term, atom, constant
from ..kernel.errors import Rejected
from ..syntax.printer import without_minus
from ..syntax.terms import BINDERS, HALF, ONE, Term, add, lift, make, mul, subterms
from .scope import Scope
from .shapes import powers


def tidy(scope: Scope, term: Term, familiar: Iterable[Term] = (), like: Iterable[Term] = ()) -> Term:
    """An equal term. It reuses the familiar terms where they fit, and keeps the order of the symbols in `like`."""
    try:
        return _Writer(scope, list(familiar), [*like, term]).written(scope.form(term))
    except Rejected:
        return term


class _Writer:
    def __init__(self, scope: Scope, familiar: list[Term], sources: list[Term]) -> None:
        self.scope, self.algebra = scope, scope.algebra
        names = (t.name for source in sources for t in subterms(source, under_binders=True) if t.op == "variable")
        self.rank = {name: rank for rank, name in enumerate(dict.fromkeys(names))}
        self.familiar: dict[Term, tuple[Term, Form]] = {}  # by the largest sum among its factors
        for term in familiar:
            try:
                form = scope.form(term)
            except Rejected:
                continue
            sums = [base for base, n in form.powers if base.op == "add" and n == 1]
            if sums and not form.exponent and all(base.op != "Abs" for base, _ in form.powers):
                self.familiar.setdefault(max(sums, key=lambda base: base.size), (term, form))
        self.whole = {term for term, _ in self.familiar.values()}
        self.written, self.sum = cache(self._written), cache(self._sum)

    def cost(self, term: Term) -> int:
        return 1 if term in self.whole else 1 + sum(map(self.cost, term.args))

    def order(self, term: Term) -> tuple[int, int, int]:
        kind = 0 if term.op in ("number", "pi") else 3 if term.op in ("exp", "log", "gamma", "erf") else 1 + bool(term.args and term.op != "pow")
        return kind, min((self.rank.get(name, 99) for name in term.free), default=-1), term.size

    def is_negative(self, term: Term) -> bool:
        return self.algebra.never(self.scope.form(term), ">")

    def _written(self, form: Form) -> Term:
        if form.is_number:
            return lift(form.coefficient)
        product = self.product(form)
        sums = [(base, n) for base, n in form.powers if base.op == "add"]
        if len(sums) == 1 and sums[0][1] == 1 and sums[0][0] not in self.familiar or any(n > 0 and "log" in b.ops for b, n in sums):
            return min(product, self.sum(form), key=self.cost)
        return product

    # Products

    def product(self, form: Form) -> Term:
        plain, factors = self._with_gammas_whole(form)
        bases, exponent = self._exponents(plain), powers(self.scope, plain).exponent
        absolute = {base.args[0] for base, _ in plain.powers if base.op == "Abs"}
        while bases:
            base = max(bases, key=lambda base: (base.size, base.digest))
            if (power := bases.pop(base)).coefficient:
                shown, cofactor = self._spelling(base, power, bases)
                for other, n in self._exponents(cofactor).items():
                    bases[other] = self.algebra.sum(bases.get(other, NOUGHT), self.algebra.product(power, n).scaled(-1))
                if base in absolute or not power.is_number:
                    shown = shown if self.algebra.never(self.scope.form(shown), "<") else make("Abs", shown)
                    if shown.op == "Abs" and (whole := dict(plain.powers).get(base, 0)) % 2:
                        factors.append((shown.args[0], constant(whole)))
                        power = self.algebra.sum(power, constant(-whole))
                factors.append((shown, power))
        if exponent.coefficient:
            factors.append((make("exp", self.written(exponent)), UNITY))
        term = self._assembled(factors)
        return term if self.scope.form(term) != form.scaled(-1) else -term

    def _exponents(self, form: Form) -> dict[Term, Form]:
        """The power of each base, the primes of the coefficient among them."""
        bases = powers(self.scope, form).bases
        for part, sign in ((form.coefficient.numerator, 1), (form.coefficient.denominator, -1)):
            for prime, n in fmpz(abs(part)).factor_smooth(15, 0):
                bases[lift(int(prime))] = self.algebra.sum(bases.get(lift(int(prime)), NOUGHT), constant(sign * int(n)))
        return bases

    def _spelling(self, base: Term, power: Form, others: dict[Term, Form]) -> tuple[Term, Form]:
        """How to write a base, and the factor by which that differs from it."""
        if base.op != "add":
            return self.atom(base), UNITY
        form = self.scope.form(base)
        if base in self.familiar:
            term, known = self.familiar[base]
            if not self.is_negative(term) or power.is_number and power.coefficient.denominator == 1:
                return term, self.algebra.quotient(known, form)
        divisor = UNITY
        if not power.is_number:  # (a + b/2)**n reads better than (2*a + b)**n / 2**n
            for other, n in others.items():
                for k in (1, 2):
                    if not n.is_number and as_term(self.algebra.sum(n, power.scaled(k))).free < as_term(n).free | as_term(power).free and self.cost(self.written(self.algebra.sum(n, power.scaled(k)))) < self.cost(self.written(n)) and other.size < base.size:
                        if other.op == "number" or self.cost(self.sum(self.algebra.quotient(form, self.algebra.power(self.scope.form(other), k)))) < self.cost(self.sum(form)) + other.size:
                            divisor = self.algebra.product(divisor, self.algebra.power(self.scope.form(other), k))
                        break
        options = [self.algebra.quotient(form, divisor).scaled(sign) for sign in (1, -1)]
        if self.algebra.never(options[0], "<") or self.algebra.never(options[1], "<"):
            chosen = options[not self.algebra.never(options[0], "<")]
        else:
            chosen = min(options, key=lambda option: (sum(without_minus(t) is not None for t in self.sum(option).args), without_minus(self.sum(option)) is not None, self.order(self.sum(option).args[0] if self.sum(option).args else ONE)))
        return self.sum(chosen), self.algebra.quotient(chosen, form)

    def _with_gammas_whole(self, form: Form) -> tuple[Form, list[tuple[Term, Form]]]:
        """Take out the gamma functions, each with the linear factors that shifting its argument absorbs."""
        factors = []
        for base, power in [(b, n) for b, n in powers(self.scope, form).bases.items() if b.op == "gamma" and n.is_number]:
            if power.coefficient.denominator != 1:
                continue
            z = self.scope.form(base.args[0])

            def rest(z: Form, n: int = int(power.coefficient), form: Form = form) -> Form:
                return self.algebra.quotient(form, self.algebra.power(self.scope.form(make("gamma", as_term(z))), n))

            shifts = [self.algebra.sum(z, constant(j)) for j in (0, -1, 1, -2, 2, 3)]
            z = min((s for s in shifts if s == z or self.algebra.never(s, "<=")), key=lambda s: sum(b.size * abs(n) for b, n in rest(s).powers))
            form = rest(z)
            factors.append((make("gamma", self.spread(z)), power))
        return form, factors

    def spread(self, form: Form) -> Term:
        """As a sum if it is one: a + n/2 rather than (2*a + n)/2."""
        is_linear = all(n > 0 for _, n in form.powers) and len(form.powers) == 1 and form.powers[0][0].op == "add"
        return min(self.written(form), self.sum(form), key=self.cost) if not is_linear else min(self.sum(form), self.written(form), key=lambda term: self.cost(term) - 2 * (term.op == "add"))

    def atom(self, base: Term) -> Term:
        if base.op in (*BINDERS, "Piecewise") or not base.args:
            return base
        if base.op == "log":
            return make("log", self.written(self.algebra.absolute_power(self.scope.form(base.args[0]), 1)))
        return base.with_args(self.spread(self.scope.form(arg)) for arg in base.args)

    def _assembled(self, factors: list[tuple[Term, Form]]) -> Term:
        number, groups = Fraction(1), defaultdict(list)
        for base, power in factors:
            if base.op == "number" and power.is_number and power.coefficient.denominator == 1:
                number *= base.number**power.coefficient.numerator
            elif power.coefficient:
                is_below = without_minus(shown := self.spread(power)) is not None or shown.op == "add" and all(without_minus(t) is not None for t in shown.args)
                is_whole = power.is_number and power.coefficient.denominator == 1
                groups[power.scaled(-1 if is_below else 1), base if is_whole else None].append((base, is_below))
        above, below = [lift(number.numerator)], [lift(number.denominator)]
        for (power, _), members in groups.items():
            top, bottom = (sorted((base for base, is_below in members if is_below == side), key=self.order) for side in (False, True))
            is_root = power == constant(Fraction(1, 2))
            raised = lambda base, is_root=is_root, power=power: make("sqrt", base) if is_root else base ** self.spread(power)  # noqa: E731
            if top:
                above.append(raised(_merged(top) / _merged(bottom)))
            else:
                below.append(raised(_merged(bottom)))
        return mul(*sorted(above, key=self.order)) / mul(*sorted(below, key=self.order))

    # Sums

    def _sum(self, form: Form) -> Term:
        """The shortest of several ways to group the terms."""
        pieces = self._pieces(form)
        if len(pieces) < 2:
            return self.product(form) if not form.is_number else lift(form.coefficient)
        options = [self._joined(self._terms(pieces))] if len(pieces) <= 12 else []
        bases = {base for piece in pieces for base, n in piece.powers if n > 0 and sum(dict(p.powers).get(base, 0) > 0 for p in pieces) < len(pieces)}
        degree = lambda base: max(dict(piece.powers).get(base, 0) for piece in pieces)  # noqa: E731
        for base in sorted(bases, key=lambda base: (degree(base), self.order(base), base.digest))[: 4 if len(pieces) > 2 else 0]:
            groups = defaultdict(list)
            for piece in pieces:
                groups[dict(piece.powers).get(base, 0)].append(piece)
            if len(groups) < len(pieces):
                options.append(self._joined([self.written(self.algebra.sum(*group)) for group in groups.values()]))
        for term, known in self.familiar.values():
            if (rest := self.algebra.sum(form, known.scaled(-1))).coefficient and len(self._pieces(rest)) + len(self._pieces(known)) <= len(pieces):
                options.append(self._joined([term, self.written(rest)], keep_order=True))
        return min(options, key=self.cost) if options else self._joined(self._terms(pieces))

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
                factor = self.algebra.quotient(piece, atom(found[0]))
                logs[factor.scaled(1 if factor.coefficient > 0 else -1)].append(atom(found[0]).scaled(1 if factor.coefficient > 0 else -1))
            else:
                terms.append(self.product(piece) if not piece.is_number else lift(piece.coefficient))
        for factor, group in logs.items():
            sign = -1 if all(log.coefficient < 0 for log in group) else 1
            log = make("log", self.product(self.algebra.exp(self.algebra.sum(*group).scaled(sign))))
            shown = self.written(factor)
            term = shown.with_args((shown.args[0] * log, shown.args[1])) if shown.op == "div" else shown * log
            terms.append(term if sign > 0 else -term)
        return terms

    def _joined(self, terms: list[Term], keep_order: bool = False) -> Term:
        flat = [part for term in terms for part in (term.args if term.op == "add" and term not in self.whole else [term])]
        key = lambda term: (without_minus(term) is not None, term.op == "number" and term.number != 1, self.cost(term) > 3, self.order(term)[1:])  # noqa: E731
        return add(*(flat if keep_order else sorted(flat, key=key)))


def _merged(factors: list[Term]) -> Term:
    number = Fraction(1)
    for factor in factors:
        number *= factor.number if factor.op == "number" else 1
    return mul(number, *(factor for factor in factors if factor.op != "number"))
