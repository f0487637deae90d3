"""Terms to SymPy expressions and back. SymPy is imported on first use."""

import re
from collections.abc import Mapping
from fractions import Fraction
from itertools import count
from typing import Any

from ..errors import InputError
from ..functions import FUNCTIONS, RECORDS, having
from ..functions.record import Trait
from .binders import RANGED
from .formulas import applied, instance
from .names import SEQUENCE, is_name
from .parser import EVENT_MEASURES, EVENT_RELATIONS, MAX_DIGITS, RESERVED, parse
from .sequences import is_element, stem_of, subscripts
from .substitution import fresh, substitute
from .terms import (
    CALCULUS,
    FALSE,
    INFINITY,
    PI,
    RELATIONS,
    TRUE,
    Term,
    add,
    all_of,
    branches,
    infinite,
    lift,
    make,
    misplaces_infinity,
    mul,
    variable,
)

Symbols = dict[str, Any]
_SYMPY_NAMES = {
    **{"add": "Add", "mul": "Mul", "pow": "Pow", "and": "And", "or": "Or", "not": "Not"},
    **{"implies": "Implies", "when": "Implies", "iff": "Equivalent"},
}
_OURS = {theirs: ours for ours, theirs in reversed(_SYMPY_NAMES.items())}
_CALLS = {name: function.sympy or (name,) for name, function in FUNCTIONS.items()}
_SIGNS = {"zero": "==", "positive": ">", "negative": "<", "nonnegative": ">=", "nonpositive": "<=", "nonzero": "!="}
_HIGHEST_ORDER = 50
_STEADY, _SWINGS_BELOW = having(Trait.STEADY), having(Trait.SWINGS_BELOW)
_WHOLES = ("integer", "even", "odd")


def to_sympy(term: Term, symbols: Mapping[str, Any] | None = None) -> Any:
    """The term as SymPy builds it, which may simplify it. Variables not in `symbols` become plain Symbols."""
    import sympy

    def visit(term: Term, symbols: Mapping[str, Any]) -> Any:
        op = term.op
        if op == "variable":
            return symbols.get(term.name, sympy.Symbol(term.name))
        if op in CALCULUS:
            x = sympy.Symbol(term.name)
            body, ends = (
                visit(term.args[0], {**symbols, term.name: x}),
                [visit(end, symbols) for end in term.args[1:]],
            )
            if op == "Derivative":
                return sympy.Derivative(body, x) if ends == [x] else sympy.Subs(sympy.Derivative(body, x), x, *ends)
            return sympy.Limit(body, x, *ends) if op == "Limit" else getattr(sympy, op)(body, (x, *ends))
        if op == "Piecewise":
            return sympy.Piecewise(*((visit(value, symbols), visit(case, symbols)) for value, case in branches(term)))
        args = [visit(arg, symbols) for arg in term.args]
        if op in _CALLS:
            name, *fixed = _CALLS[op]
            if not hasattr(sympy, str(name)):
                return visit(instance(FUNCTIONS[op].definition, term), symbols)
            return getattr(sympy, str(name))(*fixed, *args)
        if op in _SYMPY_NAMES:
            return getattr(sympy, _SYMPY_NAMES[op])(*args)
        if op in RELATIONS:
            return sympy.Rel(*args, op)
        match op:
            case "number":
                return sympy.Rational(term.number.numerator, term.number.denominator)
            case "pi" | "oo" | "True" | "False":
                return getattr(sympy, op.lower())
            case "neg":
                return -args[0]
            case "div":
                return args[0] / args[1]
            case "integer":
                return sympy.Contains(args[0], sympy.Integers)
            case "Indicator":
                return sympy.Piecewise((1, args[0]), (0, True))
            case "call" if is_element(term):
                return sympy.IndexedBase(stem_of(term))[tuple(args)]
            case "call":
                return sympy.Function(term.name)(*args)
        raise InputError(f"SymPy has no counterpart of {op}(...).")

    return visit(term, symbols or {})


def from_sympy(expression: Any, symbols: Symbols | None = None) -> Term:
    """The expression as it now stands; what SymPy simplified while building it cannot be recovered.

    Only what is listed here is understood. `symbols` keeps those already met, by name.
    """
    return _Reader({} if symbols is None else symbols).term(expression)


class _Reader:
    def __init__(self, symbols: Symbols) -> None:
        import sympy

        self.sympy, self.symbols = sympy, symbols
        self.constants = {sympy.pi: PI, sympy.oo: INFINITY, -sympy.oo: -INFINITY, sympy.E: make("exp", 1)}
        self.constants |= {sympy.true: TRUE, sympy.false: FALSE, sympy.EulerGamma: parse("EulerGamma")}

    def term(self, expression: Any) -> Term:
        try:
            found = self._understood(expression)
        except InputError:
            raise
        except (ValueError, TypeError, AttributeError):  # a number where a statement belongs, or the like
            found = None
        if found is None or misplaces_infinity(found.op, found.args):
            raise InputError(f"The claim syntax has no counterpart of SymPy's {expression}.")
        return found

    def _understood(self, expression: Any) -> Term | None:
        sympy, kind, args, read = self.sympy, type(expression).__name__, expression.args, self.term
        if not args and expression in self.constants:
            return self.constants[expression]
        if isinstance(expression, sympy.core.function.AppliedUndef):
            return make("call", *map(read, args), name=self._function(expression.func))
        if expression.is_Rational:
            return lift(Fraction(int(expression.p), int(expression.q)))
        if expression.is_Relational:
            return make(expression.rel_op, *map(read, args))
        if (home := type(expression).__module__).startswith("sympy.stats"):
            raise InputError(
                f"{expression} comes from sympy.stats, which is not translated. Write the claim as text, "
                "with E, Var or P and a hypothesis such as 'X ~ Normal(mean=m, variance=v)'."
            )
        if home == "sympy.codegen.cfunctions" and kind in FUNCTIONS:
            return make(kind, *map(read, args))
        if getattr(sympy, kind, None) is not type(expression):  # a class of the user's may have any name
            return None
        match kind:
            case "Symbol" | "Dummy" | "Idx":
                return variable(self._name(expression))
            case "Float":
                return lift(_shortest_decimal(expression))
            case "Indexed" if expression.base in (
                sympy.IndexedBase(str(expression.base), real=r) for r in (None, True)
            ):
                name = self._only(_spelled(str(expression.base)) + SEQUENCE, expression.base)
                return make("call", *map(read, expression.indices), name=name)
            case "Add":
                return add(*map(read, expression.as_ordered_terms()))
            case "Mul":
                return self._quotient(expression.as_ordered_factors())
            case "Pow" if args[1] == sympy.S.Half:
                return make("sqrt", read(args[0]))
            case "Pow" if args[1].is_Rational and args[1] < 0:
                return self._quotient([expression])
            case "Piecewise":
                return make(kind, *(read(part) for branch in args for part in branch.args))
            case _ if kind in RANGED and all(len(limits) == 3 for limits in expression.limits):
                body = read(args[0])
                for x, *ends in expression.limits:
                    body = make(kind, body, *map(read, ends), name=self._name(x))
                    if kind != "Integral":
                        _refuse_subscripted(body.args[0], body.name)
                return body
            case "Limit":
                if args[1].is_integer and _may_swing(args[0], args[1]):
                    raise InputError(
                        f"A limit is over a real variable, and {expression} may differ over the integers. "
                        "Declare the base of a power positive, or bound the term and use a real symbol."
                    )
                if args[2].is_infinite:
                    _refuse_subscripted(read(args[0]), self._name(args[1]))
                side = "" if args[2].is_infinite else str(args[3])
                return make(kind + side, read(args[0]), read(args[2]), name=self._name(args[1]))
            case "Derivative" if sum(n if n.is_Integer else sympy.oo for _, n in args[1:]) <= _HIGHEST_ORDER:
                body = read(args[0])
                for x in expression.variables:
                    body = make(kind, body, read(x), name=self._name(x))
                return body
            case "Subs" if len(args[1]) == 1 and (inner := read(args[0])).op == "Derivative":
                return substitute(inner, {self._name(args[1][0]): read(args[2][0])})
            case "betainc":
                return _incomplete_beta(*map(read, args), is_regular=all(arg.is_positive for arg in args[:2]))
            case "Contains" if args[1] == sympy.Integers:
                return make("integer", read(args[0]))
        for op, (name, *fixed) in _CALLS.items():
            if kind == name and list(args[: len(fixed)]) == fixed:
                return make(op, *map(read, args[len(fixed) :]))
        if kind in RECORDS:  # a shorthand, or held unevaluated under our own name, as digamma can be
            return applied(kind, *map(read, args))
        return make(_OURS[kind], *map(read, args)) if kind in _OURS else None

    def _name(self, symbol: Any) -> str:
        if type(symbol) is self.sympy.Idx and symbol.lower is None:
            symbol = symbol.label
        if type(symbol) not in (self.sympy.Symbol, self.sympy.Dummy):
            raise InputError(f"{symbol} stands where the claim syntax needs a plain symbol.")
        _assumed(symbol)
        name = _spelled(f"{symbol.name}_{symbol.dummy_index}" if symbol.is_Dummy else symbol.name)
        if self.symbols.setdefault(name, symbol) != symbol:
            raise InputError(f"Two different SymPy symbols are named '{name}'; their assumptions may differ. Use one.")
        return name

    def _function(self, function: Any) -> str:
        if (name := _spelled(function.__name__)) in (*RESERVED, *EVENT_MEASURES, *EVENT_RELATIONS):
            raise InputError(f"Function('{name}') is an unknown function, but {name} is built in. Choose another name.")
        if function not in (self.sympy.Function(function.__name__), self.sympy.Function(function.__name__, real=True)):
            raise InputError(f"Function('{name}') has assumptions. State them as hypotheses.")
        self._only(name + "()", function)
        return name

    def _only(self, name: str, owner: Any) -> str:
        """Spelling drops braces, which must not make two functions or two sequences one."""
        if (other := self.symbols.setdefault(name, owner)) != owner:
            raise InputError(f"SymPy holds {other} and {owner} apart, but both are named '{name[:-2]}'. Use one.")
        return name

    def _quotient(self, factors: list[Any]) -> Term:
        above, below = [], []
        for factor in factors:
            if factor.is_Pow and factor.exp.is_Rational and factor.exp < 0:
                raised = factor.base if factor.exp == -1 else factor.func(factor.base, -factor.exp, evaluate=False)
                below.append(self.term(raised))
            elif factor.is_Rational:
                above.append(lift(abs(factor.p)))
                below.append(lift(factor.q))
            else:
                above.append(self.term(factor))
        if any(map(infinite, (*above, *below))):
            raise ValueError
        is_negative = sum(bool(factor.is_Rational and factor < 0) for factor in factors) % 2
        return -(mul(*above) / mul(*below)) if is_negative else mul(*above) / mul(*below)


def _refuse_subscripted(body: Term, index: str) -> None:
    """To SymPy such a symbol is a constant, but in the claim syntax it is an element."""
    for name in sorted(body.free):
        if any(index in part and set(part) <= {*index, *"ijkl0123456789"} for part in subscripts(name)):
            raise InputError(
                f"SymPy takes the symbol {name} for a constant, though it looks as if it varies with {index}. "
                "Use IndexedBase if it varies. If not, choose another name."
            )


def _may_swing(body: Any, n: Any) -> bool:
    """Whether it could behave otherwise between the integers than at them."""
    import sympy

    for part in body.atoms(sympy.Function, sympy.Pow):
        if part.is_Pow:
            late = part.base.subs(n, 1000 + sympy.Dummy(positive=True))
            is_negative = late.is_negative or late.as_coeff_Mul()[0] < 0
            if part.exp.has(n) and (is_negative if part.base.has(n) else not part.base.is_nonnegative):
                return True
        elif part.has(n) and not isinstance(part, sympy.core.function.AppliedUndef):
            name = type(part).__name__
            falls = any(arg.is_negative or sympy.diff(arg, n).is_negative for arg in part.args if name in _STEADY)
            if name not in _STEADY or falls and name in _SWINGS_BELOW:
                return True
    return False


def _incomplete_beta(a: Term, b: Term, low: Term, high: Term, *, is_regular: bool) -> Term:
    """Away from 0 and 1 the integral has a value even where the complete function has none."""
    regular = make("beta", a, b) * make("betainc_regularized", a, b, low, high)
    if is_regular:
        return regular
    t = variable(fresh("t", a.free | b.free))
    integral = make("Integral", t ** (a - 1) * (1 - t) ** (b - 1), low, high, name=t.name)
    return make("Piecewise", regular, all_of(make(">", a, 0), make(">", b, 0)), integral, TRUE)


def _spelled(name: str) -> str:
    """A symbol named in LaTeX, such as \\mu_{0}, is mu_0."""
    plain = re.sub(r"[\\{}]", "", name)
    if not is_name(plain) and not is_name(plain := plain + "_"):
        raise InputError(f"The symbol '{name}' needs a name of letters, digits and underscores.")
    return plain


def _shortest_decimal(number: Any) -> Fraction:
    """The decimal that a float prints as in Python: the shortest that gives it back."""
    from mpmath import libmp

    if abs(number._mpf_[2]) > 4 * MAX_DIGITS or number._prec > 4 * MAX_DIGITS:
        raise InputError(f"A number may have at most {MAX_DIGITS:,} digits; write it as a power.")
    texts = (libmp.to_str(number._mpf_, digits) for digits in count(1))
    return Fraction(next(text for text in texts if libmp.from_str(text, number._prec, "n") == number._mpf_))


def _assumed(symbol: Any) -> list[str]:
    """What the symbol was declared to be, which must be no more than the claim syntax can say."""
    import sympy

    signs = [kind for kind in _SIGNS if getattr(symbol, f"is_{kind}")][:1]
    kinds = signs + [kind for kind in _WHOLES if getattr(symbol, f"is_{kind}")]
    said = sympy.Symbol("x", real=True, **dict.fromkeys(kinds, True)).assumptions0
    if symbol.assumptions0 not in (said, {"commutative": True}):
        odd = sorted(f"{k}={v}" for k, v in symbol._assumptions_orig.items() if said.get(k) != v or not symbol.is_real)
        raise InputError(
            f"The symbol {symbol} is declared with {', '.join(odd)}. Only signs, real, integer, even and odd "
            "are understood."
        )
    return kinds


def assumptions(expression: Any) -> list[Term]:
    """What the symbols were declared to be. SymPy has already relied on it, so it must be a hypothesis."""
    found = []
    for symbol in sorted((s for s in getattr(expression, "free_symbols", ()) if not s.is_Indexed), key=str):
        if (symbol := getattr(symbol, "label", symbol)).is_Symbol and not _is_label(symbol, expression):
            x = from_sympy(symbol)
            wholes = {
                "integer": make("integer", x),
                "even": make("integer", x / 2),
                "odd": make("integer", (x + 1) / 2),
            }
            found += [wholes.get(kind) or make(_SIGNS[kind], x, 0) for kind in _assumed(symbol)]
    return found


def _is_label(symbol: Any, expression: Any) -> bool:
    import sympy

    return any(base.label == symbol for base in expression.atoms(sympy.IndexedBase))
