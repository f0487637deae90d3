"""The normal form of a term. Wherever the term has a value, its form has the same value."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from itertools import product
from math import factorial, floor

from ..functions import FUNCTIONS, ODD, having
from ..functions.record import Trait
from ..syntax.formulas import parsed
from ..syntax.substitution import canonical, substitute
from ..syntax.terms import CALCULUS, HALF, PI, Term, branches, make, subterms
from . import balls
from .algebra import MINUS_ONE, NOUGHT, UNITY, Algebra, Form, as_term, atom, constant
from .calculus import spelled_out

_LONGEST_SHIFT, _LONGEST_RECURRENCE = 200, 24
_OPAQUE = CALCULUS - {"Derivative"} | {"variable", "pi", "oo"}
_KEEP_INTEGERS = having(Trait.WHOLE) | {"add", "mul", "neg", "pow"}


class Normaliser(Algebra):
    __slots__ = ("_holds", "_integers", "_equations", "_forms")

    def __init__(
        self,
        never: Callable[[Term, str], bool],
        holds: Callable[[Term], bool],
        integers: frozenset[Term],
        equations: Mapping[Term, Term],
    ) -> None:
        super().__init__(never)
        self._holds, self._integers, self._equations = holds, integers, dict(equations)
        self._forms: dict[Term, Form] = {}

    def form(self, term: Term) -> Form:
        """A form that equals the term wherever that has a value."""
        if term not in self._forms:
            self._forms[term] = self._computed(term)
        return self._forms[term]

    def never(self, form: Form, relation: str) -> bool:
        """Whether the facts rule out this relation of the form to zero."""
        return self._never(as_term(form), relation)

    def is_integer(self, term: Term) -> bool:
        """Whether the term's spelling shows it to be an integer wherever it has a value."""
        if term.is_integer_literal or term.op == "floor" or term in self._integers:
            return True
        if term.op == "pow" and term.args[0] is not MINUS_ONE and not self._never(term.args[1], "<"):
            return False
        return term.op in _KEEP_INTEGERS and all(map(self.is_integer, term.args))

    def is_whole(self, form: Form) -> bool:
        """Whether the form is an integer; for p/d, by trying the integer polynomial p on every residue."""
        top = as_term(form.scaled(modulus := form.coefficient.denominator))
        if not self.is_integer(top):
            return False
        if modulus == 1 or not top.free:
            return modulus == 1
        if modulus ** len(top.free) > 2000 or not all(map(self._is_polynomial_part, subterms(top))):
            return False
        residues = product([balls.exact(Fraction(r)) for r in range(modulus)], repeat=len(top.free))
        claim = make("integer", top / modulus)
        return all(balls.settled(claim, dict(zip(top.free, point, strict=True))) for point in residues)

    def _is_polynomial_part(self, term: Term) -> bool:
        if term.op == "pow":
            return term.args[1].op == "number" and 0 <= term.args[1].number < 100
        return term.op in ("add", "mul") or term.op in ("number", "variable") and self.is_integer(term)

    def _computed(self, term: Term) -> Form:
        op, args = term.op, term.args
        if op == "number":
            return constant(term.number)
        if op in _OPAQUE or canonical(term) in self._equations:
            return self._unknown(canonical(term))
        if op == "Derivative":
            return self._unknown(canonical(term.with_args((args[0], as_term(self.form(args[1]))))))
        if op == "Piecewise":
            return self._piecewise(term)
        if op in ODD and op != "sin":
            return self._odd(op, self.form(args[0]))
        if (plain := spelled_out(term)) is not None and op != "binomial":
            return self.form(plain)
        forms = [self.form(arg) for arg in args]
        x = forms[0]
        match op:
            case "add":
                return self.sum(*forms)
            case "mul":
                return self.product(*forms)
            case "neg":
                return x.scaled(-1)
            case "div":
                return self.quotient(*forms)
            case "pow":
                return self._power(args[0], *forms)
            case "exp":
                return self.exp(x)
            case "log":
                return self.log(x)
            case "Abs":
                return self.absolute_power(x, 1)
            case "loggamma":
                return self.log(self._gamma("gamma", x))
            case "gamma" | "digamma" | "trigamma":
                return self._gamma(op, x)
            case "binomial":
                return self._binomial(*forms)
            case "sin" | "cos":
                return self._wave(int(op == "cos"), x)
            case "floor" if self.is_whole(x):
                return x
            case "floor" if x.is_number:
                return constant(floor(x.coefficient))
            case "Max" | "Min":
                return self._extreme(op, forms)
        call = term.with_args(map(as_term, forms))
        return self._reduced_call(call, forms) if op in FUNCTIONS else self._unknown(call)

    def _odd(self, op: str, x: Form) -> Form:
        if not (sign := (x.coefficient > 0) - (x.coefficient < 0)):
            return NOUGHT
        plain = spelled_out(call := make(op, as_term(size := x.scaled(sign))))
        return (self._reduced_call(call, [size]) if plain is None else self.form(plain)).scaled(sign)

    def _reduced_call(self, call: Term, forms: list[Form]) -> Form:
        """The call by the first of its record's reductions that applies, or else as it stands."""
        for equation, given in FUNCTIONS[call.op].reductions:
            left, right = parsed(equation).args
            if (values := self._matched(left.args, forms)) is not None:
                reduced = substitute(right, values)
                if call not in subterms(reduced) and self._holds(substitute(parsed(given), values)):
                    return self.form(reduced)
        return self._unknown(call)

    def _matched(self, patterns: tuple[Term, ...], forms: list[Form]) -> dict[str, Term] | None:
        """Each pattern is a number, a variable, a variable plus a number, or a multiple of a function of a variable."""
        values = {}
        for pattern, form in zip(patterns, forms, strict=True):
            if pattern.op == "add":
                name, step, offset = pattern.args[0].name, pattern.args[1].number, self._multiple_of(UNITY, form)
                if abs(offset) > _LONGEST_RECURRENCE or not (offset >= step if step > 0 else offset < 0):
                    return None
                values[name] = as_term(self.sum(form, constant(-step)))
            elif pattern.op == "variable":
                values[pattern.name] = as_term(form)
            elif pattern.free:
                if len(form.powers) != 1 or (call := form.powers[0][0]).op not in pattern.ops & FUNCTIONS.keys():
                    return None
                values[min(pattern.free)] = call.args[0]
                if form != self.form(substitute(pattern, values)):
                    return None
            elif form != self.form(pattern):
                return None
        return values

    def _unknown(self, term: Term) -> Form:
        """The value that the facts give the term, or else the term as an atom."""
        if term not in self._equations:
            return atom(term)
        value = self._equations.pop(term)  # withdrawn while in use, in case the equations form a cycle
        forms, self._forms = self._forms, {}  # a form that is found without it holds only meanwhile
        try:
            return self.form(value)
        finally:
            self._equations[term], self._forms = value, forms

    def _piecewise(self, term: Term) -> Form:
        """The branch that the facts choose, if they choose one."""
        for value, condition in branches(term):
            if self._holds(condition):
                return self.form(value)
            if not self._holds(make("not", condition)):
                break
        return atom(canonical(term))

    def _extreme(self, op: str, forms: list[Form]) -> Form:
        """Max or Min, without the arguments that can never decide it."""
        kept, beyond = sorted(set(forms), key=lambda form: as_term(form).digest), ">" if op == "Max" else "<"
        if len(kept) <= 3 or all(form.is_number for form in kept):
            for form in list(kept):
                if any(other != form and self.never(self.sum(form, other.scaled(-1)), beyond) for other in kept):
                    kept.remove(form)
        return kept[0] if len(kept) == 1 else atom(make(op, *map(as_term, kept)))

    def _power(self, written: Term, base: Form, power: Form) -> Form:
        """exp(power*log(base)) with its sign, where the sign of the base is known."""
        if power.is_number:
            n = power.coefficient
            return self.power(base, n.numerator) if n.denominator == 1 else self.absolute_power(base, n)
        if base == NOUGHT:
            if self.never(power, "<="):
                return NOUGHT
        elif self._never(written, "<=") or self.never(base, "<="):
            return self.exp(self.product(power, self.log(base)))
        elif self.never(base, ">="):
            return self.product(self._parity(power), self.exp(self.product(power, self.log(base))))
        return atom(make("pow", as_term(base), as_term(power)))

    def _parity(self, power: Form) -> Form:
        """(-1)**power, for a power that is an integer wherever this is used."""
        for rest in (0, 1):
            if self.is_whole(self.sum(power, constant(rest)).scaled(Fraction(1, 2))):
                return constant((-1) ** rest)
        pieces = self.pieces(power)
        if not all(n.denominator == 1 and self.is_whole(piece) for n, piece in pieces):
            return atom(make("pow", MINUS_ONE, as_term(power)))
        odd = [piece for n, piece in pieces if n % 2]
        return self.product(*(constant(-1) if p == UNITY else atom(make("pow", MINUS_ONE, as_term(p))) for p in odd))

    def _multiple_of(self, unit: Form, form: Form) -> Fraction:
        """The rational coefficient of the unit in the form."""
        return sum((n for n, piece in self.pieces(form) if piece == unit), Fraction(0))

    def _gamma(self, op: str, x: Form) -> Form:
        """Shift the argument's constant into [1, 2): upwards freely, downwards while it meets no pole."""
        if op == "gamma" and x.is_number and x.coefficient.denominator == 1 and 0 < x.coefficient < 1000:
            return constant(factorial(int(x.coefficient) - 1))
        shift = floor(self._multiple_of(UNITY, x)) - 1
        shift *= abs(shift) <= _LONGEST_SHIFT
        while shift > 0 and not self._avoids_poles(x, shift):
            shift -= 1
        start, way = self.sum(x, constant(-shift)), 1 if shift > 0 else -1
        steps = [self.sum(start, constant(j)) for j in range(min(shift, 0), max(shift, 0))]
        core = atom(make(op, as_term(start)))
        if op != "gamma":
            order = 1 if op == "digamma" else 2
            return self.sum(core, *(self.power(step, -order).scaled(way * (3 - 2 * order)) for step in steps))
        if start in (UNITY, constant(Fraction(3, 2))):
            core = UNITY if start == UNITY else self.form(PI**HALF / 2)
        return self.product(core, *(self.power(step, way) for step in steps))

    def _avoids_poles(self, x: Form, steps: int) -> bool:
        """Whether no step down from x lands on 0. Any other pole would make x one."""
        return self.never(self.sum(x, constant(-steps)), "<=") or (
            steps <= _LONGEST_RECURRENCE and all(self.never(self.sum(x, constant(-j - 1)), "==") for j in range(steps))
        )

    def _binomial(self, n: Form, k: Form) -> Form:
        """A polynomial, a ratio of gamma functions or zero, where the facts show which."""
        rest = self.sum(n, k.scaled(-1))
        term = make("binomial", as_term(n), as_term(k))
        is_polynomial = k.is_number and k.coefficient in range(65)
        if is_polynomial or all(self.never(self.sum(x, UNITY), "<=") for x in (n, k, rest)):
            return self.form(spelled_out(term) or term)
        if self.is_whole(k) and (
            self.never(k, ">=") or self.is_whole(n) and self.never(n, "<") and self.never(rest, ">=")
        ):
            return NOUGHT
        return atom(term)

    def _wave(self, quarter_turns: int, angle: Form) -> Form:
        """sin(angle + quarter_turns * pi/2), with whole quarter turns taken out of the angle."""
        pi, signs, rest = atom(PI), [], NOUGHT
        half_turns = self._multiple_of(pi, angle) + Fraction(quarter_turns, 2)
        for n, piece in self.pieces(angle):
            count = self.quotient(piece.scaled(n), pi)
            if piece != pi and self.is_whole(count):
                signs.append(self._parity(count))
            elif piece != pi:
                rest = self.sum(rest, piece.scaled(n))
        if rest.coefficient < 0:
            rest, half_turns = rest.scaled(-1), 1 - half_turns
        turns = floor(2 * half_turns)
        rest = self.sum(rest, pi.scaled(half_turns - Fraction(turns, 2)))
        call = make("cos" if turns % 2 else "sin", as_term(rest))
        wave = self._reduced_call(call, [rest]) if rest.coefficient else constant(turns % 2)
        return self.product(wave, *signs).scaled(-1 if turns % 4 >= 2 else 1)
