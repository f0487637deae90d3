"""Exact values for a formula's or a model's names, and the hypotheses that they must meet."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any

from flint import fmpq

from ..errors import InputError, suggestion
from ..evidence.model import Model
from ..evidence.summaries import true_of_all_data
from ..kernel import balls
from ..syntax.conventions import in_kernel_terms
from ..syntax.names import SEQUENCE
from ..syntax.notation import read
from ..syntax.numbers import exact_number
from ..syntax.sequences import sequences_in
from ..syntax.substitution import Lambda, body_at, substitute
from ..syntax.terms import BINDERS, COMPARE, INFINITY, Term, all_of, conjuncts, infinite, lift, make, variable
from ..tables.cells import split_list
from .ties import holds, rationalised

Exact = int | Fraction | float | Term  # a float stands for its exact binary value, and a term has no variables
_CONSTANTS = {"e": "exp(1)", "E": "exp(1)", "π": "pi", "Pi": "pi"}


def as_term(value: Exact) -> Term:
    return value if isinstance(value, Term) else lift(Fraction(value))


def exact_value(source: Any) -> Fraction | Term:
    """A number, or an expression such as sqrt(2)/2. It is a Fraction if it is seen to be one."""
    try:
        return exact_number(source)
    except InputError:
        is_expression = isinstance(source, str) and not re.fullmatch(r"[-+\d\s,./]*|(?i:[-+]?(inf|nan|na))", source)
        if not (is_expression or isinstance(source, Term) or hasattr(source, "free_symbols")):
            raise
    term = in_kernel_terms(read(source))
    for name in sorted(term.free):
        advice = f" Write {_CONSTANTS[name]} for the constant." if name in _CONSTANTS else ""
        raise InputError(f"it holds the name '{name}', but must be a number, such as 0.5 or sqrt(2)/2.{advice}")
    if term.is_statement or infinite(term) or not term.ops.isdisjoint({*BINDERS, "call", "statistic"}):
        raise InputError(f"{term!r} is not a finite number in plain functions, such as 0.5 or sqrt(2)/2.")
    try:
        if not holds(make("defined", term := rationalised(term))):
            raise InputError(f"{term!r} has no real value.")
        holds(make(">", term, 0))
    except balls.Unsure:
        raise InputError(f"{term!r} could not be settled. Write it more simply.") from None
    return term.number if term.op == "number" else term


def _refuse_other_names(values: Collection[str], wanted: Sequence[str], owner: str) -> None:
    for name in sorted(set(values) - set(wanted)):
        known = f"Its names are {', '.join(wanted)}." if wanted else "It has no variables."
        raise InputError(f"{owner} has no name '{name}'.{suggestion(name, wanted)} {known}")
    if missing := [name for name in wanted if name not in values]:
        advice = "".join(f" Write {_CONSTANTS[name]} for the constant." for name in missing if name in _CONSTANTS)
        raise InputError(f"{owner} needs a value for {', '.join(missing)}.{advice}")


def _value_named(name: str, source: Any) -> Fraction | Term:
    try:
        return exact_value(source)
    except InputError as error:
        raise InputError(f"The value of {name}: {error}") from None


def named_values(values: Mapping[str, Any], wanted: Sequence[str], owner: str) -> dict[str, Fraction | Term]:
    """Exact values for just the wanted names."""
    _refuse_other_names(values, wanted, owner)
    return {name: _value_named(name, values[name]) for name in wanted}


def exact_point(point: Mapping[str, Exact]) -> dict[str, Any]:
    """Fractions, and for a term a ball at the working precision."""
    return {
        name: balls.value(value, {}) if isinstance(value, Term) else fmpq(*value.as_integer_ratio())
        for name, value in point.items()
    }


class Point:
    """Exact values for numbers, and lists of them for sequences, whose first index is 1."""

    def __init__(self, values: Mapping[str, Any], names: Sequence[str], sequences: Collection[str], owner: str) -> None:
        _refuse_other_names(values, [*names, *sorted(sequences)], owner)
        self.numbers = {name: _value_named(name, values[name]) for name in names}
        self.lists = {name: self._listed(name, values[name]) for name in sorted(sequences)}

    @staticmethod
    def _listed(name: str, source: Any) -> list[Term]:
        if isinstance(source, str):
            source = split_list(source) if "(" not in source[1:] else re.split(r",(?![^(]*\))", source.strip("[]"))
        if not isinstance(source, Iterable) or not (items := list(source)):
            raise InputError(f"{name} is a sequence, so its value is a list, as in {name}=[1,2,3].")
        return [as_term(_value_named(f"{name}[{index}]", item)) for index, item in enumerate(items, 1)]

    @property
    def terms(self) -> dict[str, Term | list[Term]]:
        return {**{name: as_term(value) for name, value in self.numbers.items()}, **self.lists}

    def described(self, names: Iterable[str]) -> str:
        return ", ".join(f"{name} = {self.terms[name]!r}" for name in names)

    def closed(self, term: Term) -> Term:
        """With the values in place. What is said of every element is said of those that there are."""
        if term.op == "forall" and (stems := sequences_in(term)):
            count = min(len(self.lists[stem]) for stem in stems)
            return all_of(*(self.closed(body_at(term, lift(index + 1))) for index in range(count)))
        tables = {name + SEQUENCE: Lambda(("#i",), _table(items, 1)) for name, items in self.lists.items()}
        return substitute(term, {name: as_term(value) for name, value in self.numbers.items()}, tables)


def _table(items: list[Term], first: int) -> Term:
    """The item whose index is #i, found by halving."""
    if len(items) == 1:
        return make("Piecewise", items[0], make("==", variable("#i"), first))
    half = len(items) // 2
    below, above = (make(way, variable("#i"), first + half) for way in ("<", ">="))
    return make("Piecewise", _table(items[:half], first), below, _table(items[half:], first + half), above)


class Domain:
    """Hypotheses, tested exactly. Most compare a name with a number, which needs no ball arithmetic."""

    def __init__(self, given: Iterable[Term]) -> None:
        self.given = [part for hypothesis in given for part in conjuncts(hypothesis)]
        self._tests = [(hypothesis, self._test(hypothesis)) for hypothesis in self.given]

    @staticmethod
    def _test(hypothesis: Term) -> Callable[[Mapping[str, Exact]], bool]:
        def slowly(point: Mapping[str, Exact]) -> bool:
            values = {name: point[name] for name in hypothesis.free}
            try:
                if any(isinstance(value, Term) for value in values.values()):
                    return holds(substitute(hypothesis, {name: as_term(value) for name, value in values.items()}))
                return balls.settled(hypothesis, exact_point(values)) is True
            except balls.Unsure:
                return False

        match hypothesis.op, hypothesis.args:
            case "integer", [x] if x.op == "variable":
                return lambda point: slowly(point) if isinstance(v := point[x.name], Term) else v % 1 == 0
            case op, [x, bound] if op in COMPARE and x.op == "variable" and bound.is_integer_literal:
                compare, number = COMPARE[op], int(bound.number)
                return lambda point: slowly(point) if isinstance(v := point[x.name], Term) else compare(v, number)
            case op, [bound, x] if op in COMPARE and x.op == "variable" and bound.is_integer_literal:
                compare, number = COMPARE[op], int(bound.number)
                return lambda point: slowly(point) if isinstance(v := point[x.name], Term) else compare(number, v)
            case op, [x, y] if op in COMPARE and x.op == y.op == "variable":
                test: Callable[..., bool] = COMPARE[op]
                return lambda p: slowly(p) if Term in map(type, both := (p[x.name], p[y.name])) else test(*both)
        return slowly

    def violated(self, point: Mapping[str, Exact]) -> Term | None:
        for hypothesis, test in self._tests:
            if not test(point):
                return hypothesis
        return None

    def require(self, point: Mapping[str, Exact], complaint: str = "is outside the domain, which needs") -> None:
        if (hypothesis := self.violated(point)) is not None:
            values = ", ".join(f"{name} = {as_term(point[name])!r}" for name in sorted(hypothesis.free))
            raise InputError(f"{values} {complaint} {hypothesis!r}.")


def interval_of(name: str, source: Any) -> tuple[Term, Term] | None:
    """The ends in `LOW:HIGH`, or in a pair. An end that is left out is infinite."""
    ends = source.split(":") if isinstance(source, str) else source if isinstance(source, list | tuple) else [source]
    if len(ends) == 1 and not isinstance(source, list | tuple):
        return None
    if len(ends) != 2:
        raise InputError(f"The interval of {name} needs two ends, as in {name}=0:1.")

    def end(source: Any, way: int) -> Term:
        word = str(source).strip().lower().removeprefix("+")
        if source is None or word.lstrip("-") in ("", "oo", "inf", "infinity"):
            return -INFINITY if word.startswith("-") or word in ("", "none") and way < 0 else INFINITY
        return as_term(_value_named(name, source))

    low, high = end(ends[0], -1), end(ends[1], 1)
    if low is high or infinite(low) > 0 or infinite(high) < 0 or not holds(make("<", low, high)):
        raise InputError(f"The interval of {name} must run upwards, but goes from {low!r} to {high!r}.")
    return low, high


def model_inputs(model: Model, values: Mapping[str, Any], without: Collection[str] = ()) -> dict[str, Any]:
    """With the defaults filled in, but for the names in `without`. Data that cannot occur are refused."""
    names = [name for name in model.inputs if name not in without]
    owner = f"The model {model.name}"
    defaults = {name: default for name, default in model.defaults.items() if name in names and name not in values}
    wanted = [name for name in names if name not in defaults]
    for name in sorted((values.keys() - set(wanted)) & {*model.priors, *model.functions}):
        raise InputError(f"The interest is in {model.interest}, not {name}. To test {name}, add --interest {name}.")
    if values.keys() <= set(wanted) and (missing := [name for name in wanted if name not in values]):
        raise InputError(f"{owner} needs a value for {', '.join(missing)}.{_advice(model, missing)}")
    point = named_values(values, wanted, owner)
    for name, default in defaults.items():
        closed = substitute(default, {other: as_term(value) for other, value in point.items()})
        try:
            point[name] = exact_value(closed)
        except InputError:
            raise InputError(f"The default of {name}, {default!r}, has no value here. Give its value.") from None
    Domain(h for h in map(model.notation.expand, model.given) if h.free <= point.keys()).require(point)
    Domain(h for h in true_of_all_data(model.data, model.reductions) if h.free <= point.keys()).require(
        point, "cannot come from any data, which need"
    )
    return {name: point[name] for name in names}


def _advice(model: Model, missing: list[str]) -> str:
    if set(model.from_data) & set(missing):
        return " Give the statistics by name, or the observations with --data."
    if missing == [model.interest]:
        return f" It is the value to test, as in {model.interest}=1."
    for name in (name for name in missing if name != model.interest):
        if name in _CONSTANTS or (hint := suggestion(name, model.priors)):
            return f" Write {_CONSTANTS[name]} for the constant." if name in _CONSTANTS else f" It has no prior.{hint}"
    is_unusual = model.reductions and set(missing) - {model.interest} & model.names_in(model.likelihood)
    return " A parameter needs a prior, and a covariate its index, as in z[i]." if is_unusual else ""
