"""The baseline: what a user of plain SymPy would do with a claim."""

import sympy

from symevidence.syntax.parser import parse
from symevidence.syntax.sympy_bridge import to_sympy
from symevidence.syntax.terms import conjuncts

SIGNS = {">": "positive", ">=": "nonnegative", "<": "negative", "<=": "nonpositive"}


def symbols_for(statements):
    """Real symbols, with each sign and integrality that a hypothesis states outright."""
    assumptions = {name: {"real": True} for statement in statements for name in statement.free}
    for hypothesis in (part for statement in statements[1:] for part in conjuncts(statement)):
        match hypothesis.op, *hypothesis.args:
            case "integer", x if x.op == "variable":
                assumptions[x.name]["integer"] = True
            case op, x, bound if op in SIGNS and x.op == "variable" and bound.op == "number":
                if (side := bound.number if ">" in op else -bound.number) >= 0:
                    assumptions[x.name][SIGNS[op[0] if side else op]] = True
    return {name: sympy.Symbol(name, **known) for name, known in assumptions.items()}


def decide(claim, given):
    """True, False, or None if SymPy leaves it open: by doit, then simplify, then equals."""
    statements = [parse(text) for text in (claim, *given)]
    relation, symbols = statements[0].op, symbols_for(statements)
    try:
        left, right = (to_sympy(side, symbols).doit() for side in statements[0].args)
        answer = sympy.simplify(sympy.Rel(left, right, relation))
        if answer not in (sympy.true, sympy.false):
            return left.equals(right) if relation == "==" else None
        return bool(answer)
    except Exception:
        return None
