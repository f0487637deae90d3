"""The claim syntax, read as Python and worked out term by term and row by row."""

import ast
import operator
from fractions import Fraction
from functools import lru_cache, partial, reduce

from .arithmetic import BASIC, CONSTANTS, DEFINED, Arithmetic, NoValue, Unsure, joined, require

RING = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul}
ORDER = {ast.Eq: (0,), ast.NotEq: (-1, 1), ast.Lt: (-1,), ast.LtE: (-1, 0), ast.Gt: (1,), ast.GtE: (0, 1)}
STATISTICS = ("E", "P", "Var", "Cov", "pdf", "cdf")


@lru_cache(maxsize=2000)
def tree(text):
    """The bar of a condition becomes the argument `...`."""
    return ast.parse(text.replace(" | ", ", ..., "), mode="eval").body


def split_at_bar(args):
    bar = next((j for j, arg in enumerate(args) if getattr(arg, "value", None) is ...), len(args))
    return args[:bar], args[bar + 1 :]


def value(text, point, table=()):
    """A sequence x is a function under the key "x[]" of the point."""
    return Evaluation(table).of(tree(text), point)


def truth(text, point, table=()):
    """True, False, "undefined", or None where the judge cannot tell."""
    try:
        return value(text, point, table)
    except NoValue:
        return "undefined"
    except Unsure:
        return None


class Evaluation(Arithmetic):
    def __init__(self, table):
        self.table = table

    def of(self, node, point):
        of = partial(self.of, point=point)
        match node:
            case ast.Constant(constant):
                return constant if isinstance(constant, bool) else self.noted(Fraction(str(constant)))
            case ast.Name(name) if name in point or name in CONSTANTS:
                return self.noted(point[name] if name in point else CONSTANTS[name])
            case ast.Subscript(ast.Name(name), index):
                return point[f"{name}[]"](of(index))
            case ast.UnaryOp(op, operand):
                return not of(operand) if isinstance(op, ast.Not) else -of(operand)
            case ast.BinOp(left, op, right):
                operations = {ast.Div: self.divide, ast.Pow: self.power}
                operation = operations.get(type(op)) or partial(joined, RING[type(op)])
                return self.noted(operation(of(left), of(right)))
            case ast.Compare(left, [op], [right]):
                return self.order(of(left), of(right)) in ORDER[type(op)]
            case ast.Compare(left, ops, rights):
                links = zip([left, *rights], ops, rights, strict=False)
                return self.settled(False, [ast.Compare(a, [op], [b]) for a, op, b in links], point)
            case ast.BoolOp(op, parts):
                return self.settled(isinstance(op, ast.Or), parts, point)
            case ast.Call(ast.Name(name), args):
                return self.noted(self.called(name, args, point))
        raise Unsure

    def settled(self, winner, parts, point):
        """One true part settles an `or`, and one false part an `and`, even if another has no value."""
        troubles = []
        for part in parts:
            try:
                if self.of(part, point) == winner:
                    return winner
            except (NoValue, Unsure) as trouble:
                troubles.append(type(trouble))
        if troubles:
            raise Unsure if Unsure in troubles else NoValue
        return not winner

    def called(self, name, args, point):
        of = partial(self.of, point=point)
        match name, args:
            case "implies", [condition, claim]:
                return self.settled(True, [ast.UnaryOp(ast.Not(), condition), claim], point)
            case "iff", [left, right]:
                return of(left) == of(right)
            case "defined", [term]:
                try:
                    of(term)
                except NoValue:
                    return False
                return True
            case "Piecewise", _:
                chosen = next((case.elts[0] for case in args if of(case.elts[1])), None)
                require(chosen)
                return of(chosen)
            case "Sum" | "Product", [body, ast.Tuple([ast.Name(index), *ends])]:
                first, last = (self.snapped(of(end)) for end in ends)
                require(self.is_whole(first) and self.is_whole(last))
                if not -1 <= last - first < 200:
                    raise Unsure
                join, start = (operator.add, 0) if name == "Sum" else (operator.mul, 1)
                terms = (self.of(body, point | {index: Fraction(i)}) for i in range(int(first), int(last) + 1))
                return reduce(partial(joined, join), terms, Fraction(start))
        if name in BASIC:
            return BASIC[name](self, *map(of, args))
        if name in DEFINED:
            return self.of(tree(DEFINED[name]), dict(zip("xy", map(of, args), strict=False)))
        if name in STATISTICS and self.table:
            return self.statistic(name, *split_at_bar(args), point)
        raise Unsure

    def statistic(self, name, subjects, conditions, point):
        if name in ("pdf", "cdf"):
            at = (conditions or subjects).pop()
            subjects = [ast.Compare(subjects[0], [ast.Eq() if name == "pdf" else ast.LtE()], [at])]
        seen = [isinstance(c, ast.Compare | ast.BoolOp) or self.of(c, point) for c in conditions]
        rows = [(p, point | row) for p, row in self.table if p]
        rows = [(p, row) for p, row in rows if [self.of(c, row) for c in conditions] == seen]
        require(rows)
        columns = [[self.of(subject, row) for _, row in rows] for subject in subjects]
        if not all(isinstance(x, Fraction | bool) for column in columns for x in column):
            raise Unsure

        def mean(column):
            return sum(p * x for (p, _), x in zip(rows, column, strict=True)) / sum(p for p, _ in rows)

        if name in ("Var", "Cov"):
            return mean(map(operator.mul, columns[0], columns[-1])) - mean(columns[0]) * mean(columns[-1])
        return mean(columns[0])
