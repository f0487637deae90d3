"""The claim syntax in LaTeX, with brackets that leave it one reading."""

import ast

from .evaluation import split_at_bar, tree

SIGNS = {ast.Eq: "=", ast.NotEq: r"\neq", ast.Lt: "<", ast.LtE: r"\le", ast.Gt: ">", ast.GtE: r"\geq"}
NAMES = {"pi": r"\pi", "oo": r"\infty"}
FORMS = {
    **{name: rf"\{name}(#)" for name in "log ln sin cos tan sinh cosh tanh Phi phi zeta".split()},
    **{name: rf"\operatorname{{{name}}}(#)" for name in "expit logit erf erfc sign Var Cov".split()},
    **{name: rf"\arc{name[1:]}(#)" for name in ("asin", "acos", "atan")},
    **{"asinh": r"\operatorname{arsinh}(#)", "atanh": r"\operatorname{atanh}(#)", "exp": "e^{#}", "sqrt": r"\sqrt{#}"},
    **{"log2": r"\log_{2}(#)", "log10": r"\log_{10}(#)", "Abs": r"\left|#\right|", "factorial": "(#)!"},
    **{"floor": r"\lfloor # \rfloor", "ceiling": r"\lceil # \rceil", "Max": r"\max(#)", "Min": r"\min(#)"},
    **{"gamma": r"\Gamma(#)", "uppergamma": r"\Gamma(#)", "lowergamma": r"\gamma(#)", "beta": r"\mathrm{B}(#)"},
    **{"digamma": r"\psi(#)", "integer": r"# \in \mathbb{Z}"},
    **{"Indicator": r"\mathbb{1}\{#\}", "E": r"\mathrm{E}\left[#\right]", "P": r"\Pr(#)"},
}
PAIRS = {"binomial": r"\binom{%s}{%s}", "besselk": "K_{%s}(%s)", "besseli": "I_{%s}(%s)"}
PAIRS |= {"implies": r"%s \implies %s", "iff": r"%s \iff %s"}
SIDES = {"+": "^{+}", "-": "^{-}", "+-": ""}


def latex(text):
    """Raises NotImplementedError for what LaTeX has no usual notation for."""
    return "\\( " + r" \sim ".join(_written(tree(side), is_whole=True) for side in text.split(" ~ ")) + " \\)"


def _factor(node):
    is_loose = isinstance(node, ast.UnaryOp) or isinstance(getattr(node, "op", None), ast.Add | ast.Sub)
    is_binder = isinstance(node, ast.Call) and node.func.id in ("Sum", "Product", "Integral", "Limit", "Derivative")
    return _bracketed(node) if is_loose or is_binder else _written(node)


def _bracketed(node):
    return rf"\left({_written(node)}\right)"


def _written(node, is_whole=False):
    match node:
        case ast.Constant(number):
            return str(number)
        case ast.Name(name) if name in NAMES or len(name) == 1:
            return NAMES.get(name, name)
        case ast.Subscript(ast.Name(name), index):
            return f"{name}_{{{_written(index)}}}"
        case ast.UnaryOp(ast.USub(), operand):
            return f"-{_factor(operand)}"
        case ast.BinOp(left, ast.Div(), right):
            return rf"\frac{{{_written(left)}}}{{{_written(right)}}}"
        case ast.BinOp(base, ast.Pow(), power):
            is_atom = isinstance(base, ast.Name | ast.Constant | ast.Subscript)
            return f"{_written(base) if is_atom else _bracketed(base)}^{{{_written(power)}}}"
        case ast.BinOp(left, ast.Mult(), right):
            first, second = _factor(left), _factor(right)
            is_clear = isinstance(left, ast.Name | ast.Constant) and not second.startswith((r"\left", r"\frac", "("))
            return f"{first} {second}" if is_clear and not second[0].isdigit() else rf"{first} \cdot {second}"
        case ast.BinOp(left, op, right):
            first = _written(left) if isinstance(left, ast.BinOp | ast.UnaryOp) else _factor(left)
            return f"{first} {'+' if isinstance(op, ast.Add) else '-'} {_factor(right)}"
        case ast.Compare(left, ops, rights):
            links = (f" {SIGNS[type(op)]} {_written(right)}" for op, right in zip(ops, rights, strict=True))
            return _written(left) + "".join(links)
        case ast.BoolOp(op, parts) if all(isinstance(part, ast.Compare) for part in parts):
            return (r" \lor " if isinstance(op, ast.Or) else r" \text{ and } ").join(map(_written, parts))
        case ast.Call(ast.Name(name), args, keywords) if is_whole or name not in ("implies", "iff"):
            return _call(name, args, keywords)
    raise NotImplementedError


def _call(name, args, keywords):
    match name, args, keywords:
        case "Sum" | "Product", [body, ast.Tuple([index, first, last])], _:
            sign = r"\sum" if name == "Sum" else r"\prod"
            return f"{sign}_{{{index.id} = {_written(first)}}}^{{{_written(last)}}} {_bracketed(body)}"
        case "Integral", [body, ast.Tuple([x, low, high])], _:
            return rf"\int_{{{_written(low)}}}^{{{_written(high)}}} {_factor(body)} \, d{x.id}"
        case "Limit", [body, x, place, *side], _:
            place = _factor(place) + SIDES[side[0].value] if side else _written(place)
            return rf"\lim_{{{x.id} \to {place}}} {_bracketed(body)}"
        case "Derivative", [body], [ast.keyword(x, place)]:
            return rf"\left. \frac{{d}}{{d{x}}} {_bracketed(body)} \right|_{{{x} = {_written(place)}}}"
        case "Piecewise", _, _:
            rows = r" \\ ".join(" & ".join(map(_written, case.elts)) for case in args)
            return r"\begin{cases} " + rows.replace("True", r"\text{otherwise}") + r" \end{cases}"
        case _, [], [_, *_]:
            parameters = ", ".join(rf"\mathrm{{{k.arg}}} = {_written(k.value)}" for k in keywords)
            return rf"\mathrm{{{name}}}({parameters})"
    if name in PAIRS:
        return PAIRS[name] % tuple(map(_written, args))
    if name not in FORMS:
        raise NotImplementedError
    parts = (", ".join(map(_written, part)) for part in split_at_bar(args) if part)
    return FORMS[name].replace("#", r" \mid ".join(parts))
