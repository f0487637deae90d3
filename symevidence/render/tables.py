"""Numbers as booktabs tables. Results of one kind on one model share a table, with a row each."""

import re
from collections.abc import Iterator, Mapping
from decimal import Context
from fractions import Fraction
from itertools import groupby
from typing import NamedTuple

from ..codecheck.values import Value
from ..errors import listed
from ..numeric.biases import Bias
from ..numeric.combining import Combination, Pooled, in_words
from ..numeric.comparison import Comparison
from ..numeric.evaluation import Evaluation
from ..numeric.inputs import as_term
from ..numeric.settling import Numbers
from ..syntax.terms import Term, infinite, variable
from .layout import label
from .tex import TexPrinter
from .text import escaped

Numeric = Evaluation | Bias | Comparison | Combination | Pooled | Value
_MOST_COLUMNS, _MOST_DIGITS = 6, 12
_ABOUT = r"\approx "


class Cell(NamedTuple):
    key: str  # it ends the name of the macro
    heading: str  # in LaTeX, as is the rest
    tex: str
    is_estimate: bool = False


class _Entry(NamedTuple):
    id: str
    subject: str
    inputs: dict[str, str]
    cells: list[Cell]


def typeset_number(value: str) -> str:
    tex = re.sub(r"e([-+]?\d+)", lambda found: rf" \times 10^{{{int(found[1])}}}", value)
    return tex.replace("inf", r"\infty").replace("∪", r"\cup")


def _cells(result: Numbers, headings: dict[str, str], tex: TexPrinter) -> Iterator[Cell]:
    for name, heading in headings.items():
        if (value := result.text(name)) is None:
            yield from [Cell(name, heading, r"\text{not found}")] * (name in result.uncertified)
        elif isinstance(value, dict):
            for key, part in value.items():
                which = f"${tex.symbol(key)}$" if name == "conflict" or not key[1:] else escaped(key)
                shown = typeset_number(part) if part else r"\text{not found}"
                yield Cell(f"{name} {key}", f"{heading}, {which}", shown, name in result.errors)
        else:
            if name.endswith("region"):
                value = " ∪ ".join(f"({low}, {high})" for low, high in value) or r"\emptyset"
            shown = typeset_number(value if isinstance(value, str) else ", ".join(value) or r"\text{none}")
            yield Cell(name, heading, shown, name in result.errors)


def _given(tex: TexPrinter, value: Term | Fraction) -> str:
    """A decimal where it is exact. A statistic of many rows can be a long fraction, which is rounded and marked."""
    if (term := as_term(value)).op != "number" or term.is_integer_literal:
        return tex.inline(term)
    rounded = Context(prec=_MOST_DIGITS).divide(term.number.numerator, term.number.denominator)
    if rounded == term.number:
        return typeset_number(f"{rounded:g}")
    return tex.inline(term) if term.number.denominator < 100 else _ABOUT + typeset_number(f"{rounded:g}")


def _inputs(tex: TexPrinter, values: Mapping[str, Term | Fraction]) -> dict[str, str]:
    return {tex.symbol(name): _given(tex, value) for name, value in values.items()}


def _evaluation(result: Evaluation) -> _Entry:
    tex, x = TexPrinter(result.symbols), variable(result.interest)
    headings = {
        "rb": "Relative belief ratio",
        "bf": "Bayes factor",
        "log_rb": r"$\log \mathrm{RB}$",
        "log_bf": r"$\log \mathrm{BF}$",
    }
    if result.interval:
        headings |= {"prior_probability": "Prior probability", "posterior_probability": "Posterior probability"}
    headings |= {"strength": "Strength", "estimates": f"Estimate of ${tex(x)}$", "plausible_region": "Plausible region"}
    headings["plausible_content"] = "Its posterior content"
    if result.gamma:
        headings["gamma_region"] = f"${_given(tex, result.gamma)}$-region"
    family = (result.family or "").replace("StudentT", "Student $t$")
    headings |= {"parameters": f"Posterior {family}", "conflict": "Check for conflict"}
    values, subject = result.inputs, f"Evidence on ${tex(x)}$"
    if result.interval:
        low, high = result.interval
        chain = [_given(tex, low)] * (not infinite(low)) + [tex(x)] + [_given(tex, high)] * (not infinite(high))
        subject = f"Evidence on the hypothesis ${' < '.join(chain)}$"
    elif result.interest in values:
        values = {result.interest: values[result.interest], **values}
    return _Entry(
        f"{result.model} eval",
        f"{subject} in the {escaped(result.model)} model",
        _inputs(tex, values),
        list(_cells(result, headings, tex)),
    )


def _bias(result: Bias) -> _Entry:
    tex, model = TexPrinter(result.model.latex), result.model
    cells = list(_cells(result, {"against": "Bias against", "in_favour": "Bias in favour"}, tex))
    inputs = _inputs(tex, result.inputs)
    inputs["\\delta" if r"\delta" not in inputs else r"\text{margin}"] = _given(tex, result.delta)
    if result.seeks_size:
        cells.insert(0, Cell("n", "Sample size", r"\text{not found}" if result.n is None else str(result.n)))
    if result.target is not None:
        inputs[r"\text{target}"] = _given(tex, result.target)
    return _Entry(
        f"{model.name} bias",
        f"Bias in assessing ${tex.symbol(model.interest)}$ in the {escaped(model.name)} model",
        inputs,
        cells,
    )


def _entry(result: Numeric) -> _Entry:
    tex, numbers = TexPrinter(), result.to_json()
    match result:
        case Evaluation():
            return _evaluation(result)
        case Bias():
            return _bias(result)
        case Comparison():
            subject = "The Bayes factor for the model {} against {}".format(*map(escaped, result.models))
            headings = {"bf": "Bayes factor", "log_bf": r"$\log \mathrm{BF}$"}
            return _Entry("compare", subject, {}, list(_cells(result, headings, tex)))
        case Combination():
            cells = [
                Cell(key, heading, typeset_number(numbers[key]))
                for key, heading in (("value", "Adversarial value"), ("worst_regret", "Worst-case regret"))
            ]
            ends = f"from ${_given(tex, result.lower)}$ to ${_given(tex, result.upper)}$"
            subject = f"The adversarial combination of {in_words(result.kind)} {ends}"
            return _Entry("combine", subject, _inputs(tex, {"kappa": result.kappa}), cells)
        case Pooled():
            cells = [
                Cell(f"state {i}", f"State {i}", typeset_number(p)) for i, p in enumerate(numbers["distribution"], 1)
            ]
            subject = f"The distribution with the least worst-case {result.distance} distance"
            return _Entry("pool", subject, {}, [*cells, Cell("radius", "Radius", typeset_number(numbers["radius"]))])
        case Value():
            spelt = {
                tex.symbol(k): tex.arguments(v) if isinstance(v, list) else _given(tex, v)
                for k, v in result.inputs.items()
            }
            subject = f"${tex.inline(result.formula)}$" if result.formula else escaped(result.reference)
            laws = " for " * bool(result.given) + ", ".join(f"${tex.inline(law)}$" for law in result.given)
            cell = Cell("value", "Value", typeset_number(numbers["value"] or r"\text{not found}"))
            return _Entry(
                "formula" if result.formula else result.reference, f"The value of {subject}{laws}", spelt, [cell]
            )


def _caption(subject: str, inputs: dict[str, str]) -> str:
    equations = [f"${name} {'= ' * (not value.startswith(_ABOUT))}{value}$" for name, value in inputs.items()]
    return f"{subject}, with {listed(equations)}." if equations else f"{subject}."


def entries(results: list[Numeric]) -> Iterator[tuple[str, str, list[Cell]]]:
    """An id for each, its caption and its numbers. A repeated id is numbered."""
    found = list(map(_entry, results))
    for place, entry in enumerate(found):
        ids = [other.id for other in found]
        suffix = f" {ids[: place + 1].count(entry.id)}" if ids.count(entry.id) > 1 else ""
        yield entry.id + suffix, _caption(entry.subject, entry.inputs), entry.cells


def _grid(group: list[_Entry], varying: list[str]) -> list[list[str]]:
    """The first row is the head. Few quantities stand side by side, and many one below another."""
    headings = list(dict.fromkeys(cell.heading for entry in group for cell in entry.cells))
    rows = [[*(f"${name}$" for name in varying), *headings]]
    for entry in group:
        shown = {cell.heading: f"${cell.tex}$" + r"\rlap{$^\dagger$}" * cell.is_estimate for cell in entry.cells}
        rows.append(
            [
                *(f"${entry.inputs[name]}$" if name in entry.inputs else "" for name in varying),
                *(shown.get(h, "") for h in headings),
            ]
        )
    if len(group) > 1 and len(rows[0]) <= max(_MOST_COLUMNS, len(group)):
        return rows
    return [["Quantity", *["Value"] * len(group)]] * (not varying) + list(map(list, zip(*rows, strict=True)))


def tables(results: list[Numeric]) -> Iterator[str]:
    taken: list[str] = []
    for (id, subject), run in groupby(map(_entry, results), key=lambda entry: entry[:2]):
        group = list(run)
        names = dict.fromkeys(name for entry in group for name in entry.inputs)
        varying = [name for name in names if len({entry.inputs.get(name) for entry in group}) > 1]
        caption = _caption(subject, {name: group[0].inputs[name] for name in names if name not in varying})
        if any(cell.is_estimate for entry in group for cell in entry.cells):
            caption += r" $^\dagger$Found in floating point, with no certified bound."
        head, *body = (" & ".join(row) + " \\\\\n" for row in _grid(group, varying))
        taken.append(name := label(f"table.{id}".replace(" ", "-")))
        name += f"-{taken.count(name)}" * (taken.count(name) > 1)
        yield (
            f"\\begin{{table}}[htbp]\n\\centering\n\\caption{{{caption}}}\\label{{{name}}}\n\\smallskip\n"
            f"\\setbox0=\\hbox{{\\begin{{tabular}}{{l{'r' * head.count(' & ')}}}\n"
            f"\\toprule\n{head}\\midrule\n{''.join(body)}\\bottomrule\n\\end{{tabular}}}}\n"
            "\\ifdim\\wd0>\\linewidth\\resizebox{\\linewidth}{!}{\\box0}\\else\\leavevmode\\box0\\fi\n\\end{table}\n\n"
        )
