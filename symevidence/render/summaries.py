"""Evaluations, combinations and checks as tables, and anything that has a result as plain text."""

from ..codecheck.findings import Check
from ..codecheck.values import Value
from ..derivation.claims import Outcome
from ..derivation.report import Report
from ..errors import counted
from ..evidence.model import Model
from ..numeric.biases import Bias
from ..numeric.combining import Combination, Pooled, in_words
from ..numeric.comparison import Comparison
from ..numeric.elicitation import Elicitation
from ..numeric.evaluation import Evaluation
from ..numeric.settling import Numbers
from ..syntax.printer import numeral
from .declarations import with_implications
from .terminal import harmless, in_full, outcome, witness_line
from .unicode import pretty, symbol

Table = tuple[str, list[tuple[str, str]], list[str]]  # a heading, named values and notes
Tabular = Evaluation | Value | Check | Combination | Pooled | Bias | Comparison | Elicitation

_DIRECTIONS = {
    "for": "Evidence in favour of",
    "against": "Evidence against",
    "neither": "No evidence for or against",
    None: "Undetermined evidence on",
}


def _shown(result: Numbers, name: str) -> str:
    if (value := result.text(name)) is None:
        return "not found" if name in result.uncertified else "none"
    if name.endswith("region"):
        return " ∪ ".join(f"({low}, {high})" for low, high in value) or "empty"
    if isinstance(value, dict):
        return ", ".join(f"{key}: {number or 'none'}" for key, number in value.items())
    return ", ".join(value) or "none" if isinstance(value, list) else str(value)


def _rows(result: Numbers, labels: dict[str, str]) -> list[tuple[str, str]]:
    marked = {name: f"{label} (not certified)" if name in result.errors else label for name, label in labels.items()}
    return [(label, _shown(result, name)) for name, label in marked.items()]


def _doubts(result: Numbers) -> list[str]:
    notes = []
    for heading, is_estimated in (("Not certified", True), ("Not found", False)):
        reasons = (reason for name, reason in result.uncertified.items() if (name in result.errors) == is_estimated)
        if parts := dict.fromkeys(part for reason in reasons for part in reason.split("; ")):
            notes.append(f"{heading}: {'; '.join(parts)}.")
    return notes


def _evaluation(result: Evaluation) -> Table:
    labels = {"rb": "relative belief ratio RB", "bf": "Bayes factor BF", "log_rb": "log RB", "log_bf": "log BF"}
    if result.interval:
        labels |= {"prior_probability": "prior probability", "posterior_probability": "posterior probability"}
    else:
        labels["strength"] = "strength"
    labels |= {
        "estimates": f"estimate of {result.interest}",
        "plausible_region": "plausible region",
        "plausible_content": "its posterior content",
    }
    if result.gamma:
        labels["gamma_region"] = f"{float(result.gamma):g}-region"
    rows = _rows(result, labels)
    if parameters := result.text("parameters"):
        rows.append(("posterior", f"{result.family}({', '.join(map('='.join, parameters.items()))})"))
    if result.conflict is not None:
        rows += _rows(result, {"conflict": "check for conflict"})
    notes = [f"RB and BF above 1 favour {result.hypothesis}; below 1 they count against it."]
    if result.log_rb is not None and result.log_bf is not None and result.log_rb * result.log_bf < 0:
        notes.append("Here the sharp-prior Bayes factor points the other way.")
    return f"{_DIRECTIONS[result.evidence]} {result.hypothesis}", rows, notes + _doubts(result) + result.notes


def _bias(result: Bias) -> Table:
    rows = _rows(result, {"against": "bias against", "in_favour": "bias in favour"})
    if result.seeks_size:
        label = "least " * (len(result.model.priors) == 1) + " and ".join(result.sizes)
        rows.insert(0, (label, "not found" if result.n is None else str(result.n)))
    notes = [
        f"If {result.hypothesis}, the first is the probability of finding no evidence in its favour. If the truth is "
        f"{result.delta!r} or more away, the second bounds the probability of finding none against it."
    ]
    if result.target is not None and not result.seeks_size and result.is_complete:
        notes.append(f"The target of {numeral(result.target)} is {'met' if result.meets_target else 'missed'}.")
    return f"Bias in assessing {result.hypothesis}", rows, notes + _doubts(result) + result.notes


def _comparison(result: Comparison) -> Table:
    labels = {"bf": "Bayes factor BF", "log_bf": "log BF"}
    rows = _rows(result, labels | ({"log_marginals": "log marginal densities"} if result.log_marginals else {}))
    first, second = result.models
    heading = f"The data favour {result.favours}" if result.favours else "The data favour neither model"
    notes = [f"BF above 1 favours {first}; below 1 it favours {second}.", *_doubts(result), *result.notes]
    return "Undetermined" if result.bf is None else heading, rows, notes


def _elicitation(result: Elicitation) -> Table:
    chances = result.text("probabilities") or {}
    rows = [
        (f"probability that {low!r} < {name} < {high!r}", chances.get(name, "not found"))
        for name, (low, high) in result.intervals.items()
    ]
    values = " ".join(map("=".join, result.decimals.items()))
    return f"A prior for {result.model}: {values}", rows, _doubts(result) + result.notes


def value_rows(result: Value) -> tuple[list[tuple[str, str]], list[str]]:
    numbers = result.to_json()
    rows = [("value", numbers["value"] or "not found")]
    if result.value is not None:
        rows.append(("log value", numbers["log_value"] or ("not found" if result.not_found else "none")))
    return rows, [f"Not found: {result.not_found}."] if result.not_found else []


def _value(result: Value) -> Table:
    heading = pretty(result.formula) if result.formula else result.reference
    if result.given:
        heading += f" for {', '.join(map(pretty, with_implications(result.given)))}"
    inputs = (
        f"{symbol(name)} = " + (f"({', '.join(map(pretty, value))})" if isinstance(value, list) else pretty(value))
        for name, value in result.inputs.items()
    )
    rows, notes = value_rows(result)
    rows[1:1] = [("exactly", pretty(result.exact))] if result.exact else []
    return heading + (f" at {', '.join(inputs)}" if result.inputs else ""), rows, notes


_OUTCOMES = {0: "Passed", 1: "FAILED", 3: "Not tested"}


def _check(result: Check) -> Table:
    heading = f"{_OUTCOMES[result.exit_status]}: {result.subject} against {result.reference}"
    rows = [("points", f"{result.points:,}, of which {result.skipped:,} skipped"), ("reference", result.method)]
    if result.errors:
        rows.append(("largest relative error", f"{result.max_relative_error:.2g} (the tolerance is {result.rtol:g})"))
    if result.excused:
        rows.append(("ill-conditioned points", f"{len(result.excused):,}, where rounding the inputs explains more"))
    for name, tried in result.ranges.items() if result.passed else ():
        nearest = f", and as near 0 as {tried['least_size']:.3g}" if tried["low"] <= 0 <= tried["high"] else ""
        rows.append((f"{name} was tried", f"from {tried['low']:.15g} to {tried['high']:.15g}{nearest}"))
    notes = []
    for trial in result.failures:
        count, answer = result.counts[str(trial.kind)], trial.to_json()
        notes += ["", f"{trial.kind}, at {counted(count, 'point')}; the simplest is"]
        notes += [f"  inputs    {witness_line(trial.point)}", f"  got       {answer['got']}"]
        notes.append(
            f"  expected  {trial.expected}" + (f" (digits that agree: {trial.digits})" if trial.error < 1 else "")
        )
    notes += [line for hint in result.hints for line in ("", f"Hint: {hint}")]
    for title, text in (("A regression test:", result.regression_test), ("Accurate code:", result.accurate_code)):
        notes += ["", title, "", text.rstrip()] if text else []
    return heading, rows, notes


def _combination(result: Combination) -> Table:
    values, kind = result.to_json(), in_words(result.kind)
    rows = [("value", values["value"]), ("exactly", values["exact"]), ("worst-case regret", values["worst_regret"])]
    heading = f"Adversarial value of {kind} from {result.lower!r} to {result.upper!r}, with kappa = {result.kappa!r}"
    return heading, rows, []


def _pooled(result: Pooled) -> Table:
    values = result.to_json()
    rows = [(f"state {i}", p) for i, p in enumerate(values["distribution"], 1)]
    rows.append(("radius", values["radius"]))
    return f"The distribution with the least worst-case {result.distance} distance", rows, []


def table_of(thing: Tabular) -> Table:
    match thing:
        case Evaluation():
            return _evaluation(thing)
        case Bias():
            return _bias(thing)
        case Comparison():
            return _comparison(thing)
        case Elicitation():
            return _elicitation(thing)
        case Value():
            return _value(thing)
        case Check():
            return _check(thing)
        case Combination():
            return _combination(thing)
        case Pooled():
            return _pooled(thing)


def _model(model: Model) -> list[str]:
    interest = symbol(model.interest) + (f" = {pretty(model.formula)}" if model.formula else "")
    lines = [f"Model {model.name}" + f", with interest in {interest}" * bool(interest)]
    lines += [f"  {reduction.sample.name}[i] ~ {reduction.sample.text}" for reduction in model.reductions]
    lines.append(f"  likelihood {pretty(model.likelihood)}")
    lines += [f"  {symbol(name)} ~ {text}" for name, text in model.prior_texts.items()]
    if model.given:
        lines.append(f"  given {', '.join(map(pretty, model.given))}")
    return [*lines, f"  inputs {', '.join(model.inputs)}"]


def described(thing: Report | Outcome | Model | Tabular) -> str:
    if isinstance(thing, Outcome):
        return outcome(thing)
    if isinstance(thing, Report):
        return in_full(thing)
    if isinstance(thing, Model):
        return harmless("\n".join(_model(thing)))
    heading, rows, notes = table_of(thing)
    column = max(len(name) for name, _ in rows)
    lines = [heading, *(f"  {name:{column}}  {value}" for name, value in rows), *notes]
    return harmless("\n".join(lines).rstrip())
