"""The claim syntax, read as Python and worked out term by term and row by row. It shares nothing with the toolkit."""

import ast
import operator
from fractions import Fraction
from functools import reduce

from mpmath.ctx_mp import MPContext

mp = MPContext()
mp.dps = 90
ARITHMETIC = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv}
ORDER = {ast.Eq: (0,), ast.NotEq: (-1, 1), ast.Lt: (-1,), ast.LtE: (-1, 0), ast.Gt: (1,), ast.GtE: (0, 1)}
EXACT = {"Abs": abs, "Max": max, "Min": min, "Indicator": Fraction, "integer": lambda x: x == int(x)}
EXACT |= {"floor": lambda x: Fraction(int(x // 1)), "sign": lambda x: Fraction((x > 0) - (x < 0))}
ROUNDED = {
    **{name: getattr(mp, name) for name in "exp log sqrt gamma beta factorial binomial erf erfc digamma".split()},
    **{name: getattr(mp, name) for name in "sinh cosh tanh asinh atanh atan tan cos sin asin acos".split()},
    **{name: getattr(mp, name) for name in "expm1 log1p log10 harmonic besseli besselk zeta".split()},
    **{"Phi": mp.ncdf, "phi": mp.npdf, "polygamma": mp.psi, "uppergamma": mp.gammainc},
    "loggamma": lambda x: mp.loggamma(x) if x > 0 else mp.nan,
    "log2": lambda x: mp.log(x, 2),
    "trigamma": lambda x: mp.psi(1, x),
    "expit": lambda x: 1 / (1 + mp.exp(-x)),
    "logit": lambda p: mp.log(p / (1 - p)),
    "lowergamma": lambda a, x: mp.gamma(a) - mp.gammainc(a, x),
    "betainc_regularized": lambda a, b, x1, x2: mp.betainc(a, b, x1, x2, regularized=True),
}


class NoValue(Exception):
    pass


def _rounded(x):
    return mp.mpf(x.numerator) / x.denominator if isinstance(x, Fraction | int) else x


def _applied(function, *args, is_exact=True):
    try:
        is_exact = is_exact and all(isinstance(arg, Fraction | int) for arg in args)
        found = function(*(args if is_exact else map(_rounded, args)))
    except (ZeroDivisionError, ValueError):
        raise NoValue from None
    if isinstance(found, mp.mpc) or isinstance(found, mp.mpf) and not mp.isfinite(found):
        raise NoValue
    return found


def _order(left, right):
    gap = _applied(operator.sub, left, right)
    is_tie = isinstance(gap, mp.mpf) and abs(gap) < 1e-70 * (1 + abs(_rounded(left)))
    return 0 if is_tie else (gap > 0) - (gap < 0)


def value(text, point, table=()):
    """A sequence is a function in the point. A row of the table is a probability and the variables' values."""
    return _value(ast.parse(text.replace(" | ", ", ..., "), mode="eval").body, {"pi": +mp.pi, **point}, table)


def _value(node, point, table):
    def of(part, **more):
        return _value(part, point | more if more else point, table)

    match node:
        case ast.Constant(number):
            return Fraction(number)
        case ast.Name(name):
            return point[name]
        case ast.Subscript(ast.Name(name), index):
            return point[name](of(index))
        case ast.UnaryOp(ast.USub(), operand):
            return -of(operand)
        case ast.BinOp(base, ast.Pow(), power):
            return _applied(operator.pow, of(base), power := of(power), is_exact=power == int(power))
        case ast.BinOp(left, op, right):
            return _applied(ARITHMETIC[type(op)], of(left), of(right))
        case ast.Compare(left, ops, rights):
            sides = [of(side) for side in (left, *rights)]
            return all(_order(*sides[j : j + 2]) in ORDER[type(op)] for j, op in enumerate(ops))
        case ast.BoolOp(op, parts):
            return (all if isinstance(op, ast.And) else any)(map(of, parts))
        case ast.Call(ast.Name("Sum" | "Product" as kind), [body, ast.Tuple([ast.Name(index), first, last])]):
            join, start = (operator.add, 0) if kind == "Sum" else (operator.mul, 1)
            terms = (of(body, **{index: Fraction(i)}) for i in range(int(of(first)), int(of(last)) + 1))
            return reduce(lambda total, term: _applied(join, total, term), terms, Fraction(start))
        case ast.Call(ast.Name(name), args) if name in EXACT or name in ROUNDED:
            return _applied((EXACT | ROUNDED)[name], *map(of, args), is_exact=name in EXACT)
        case ast.Call(ast.Name(name), args):
            return _statistic(name, args, point, table)
    raise SyntaxError(ast.unparse(node))


def _statistic(name, args, point, table):
    bar = next((j for j, arg in enumerate(args) if getattr(arg, "value", None) is ...), len(args))
    subjects, conditions = args[:bar], args[bar + 1 :]
    if name in ("pdf", "cdf"):
        at = (conditions or subjects).pop()
        subjects = [ast.Compare(subjects[0], [ast.Eq() if name == "pdf" else ast.LtE()], [at])]
    seen = [isinstance(c, ast.Compare | ast.BoolOp) or _value(c, point, table) for c in conditions]
    rows = [(p, point | row) for p, row in table if p]
    rows = [(p, row) for p, row in rows if [_value(c, row, table) for c in conditions] == seen]
    columns = [[_value(subject, row, table) for _, row in rows] for subject in subjects]
    if not rows:
        raise NoValue

    def mean(column):
        return sum(p * x for (p, _), x in zip(rows, column, strict=True)) / sum(p for p, _ in rows)

    if name in ("Var", "Cov"):
        return mean(map(operator.mul, columns[0], columns[-1])) - mean(columns[0]) * mean(columns[-1])
    return mean(columns[0])
