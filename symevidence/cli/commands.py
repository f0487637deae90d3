"""Each command is one call in the Python API, and the printing of what it returns."""

import sys
import time
from argparse import Namespace
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import symevidence as api

from .. import workers
from ..derivation.report import Report
from ..errors import InputError, suggestion
from ..render import terminal
from ..render.unicode import words
from ..syntax.notation import Definition
from ..tables.cells import split_list
from ..verdict import Verdict
from .output import emit, emit_json, headline, waiting, with_progress

_DATA = ("data", "column", "group", "sheet", "drop_missing")
_OFFER_SECONDS = 10.0  # for finding accurate code to offer after a failed check


def _chosen(arguments: Namespace, *names: str) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(arguments, name, None)) is not None}


def _worst(statuses: Iterable[int]) -> int:
    return max(statuses, key=(0, 3, 1, 2).index, default=0)


def _advice(word: str) -> str:
    if "<" in word or ">" in word:
        return " An interval is written NAME=LOW:HIGH, or NAME=LOW: with one end."
    return " A data file follows --data." if word.lower().endswith((".csv", ".tsv", ".txt", ".xlsx")) else ""


def _pairs(words: Iterable[str], form: str) -> dict[str, str]:
    pairs: dict[str, str] = {}
    for word in words:
        name, equals, value = map(str.strip, word.partition("="))
        if not equals or not name or name in pairs:
            raise InputError(
                f"'{name}' is given twice."
                if name in pairs
                else f"Expected {form}, not '{word.strip()}'.{_advice(word)}"
            )
        pairs[name] = value
    return pairs


def _standing(report: Report) -> str:
    if report.is_bad_input:
        return "in error"
    if report.verdict == "refuted" and report.is_as_declared:
        return "refuted, as declared"
    return report.verdict if report.is_as_declared or report.verdict != "proved" else "proved, but declared false"


def _print_reports(stream: Iterable[Report], arguments: Namespace, in_full: bool = False) -> int:
    start, reports, defined = time.perf_counter(), [], set[Definition]()
    for report in with_progress(stream, "Checking"):
        reports.append(report)
        if arguments.json:
            continue
        if in_full:
            emit(("\n" if len(reports) > 1 else "") + terminal.in_full(report))
            continue
        headline(
            "error" if report.is_bad_input else report.verdict,
            report.exit_status,
            f"{report.id}: {words(report.title)}",
        )
        for line in terminal.summary(report, defined):
            emit(f"{'':12}{line}")
    if arguments.json:
        emit_json({"results": [report.to_json() for report in reports]}, indent=2)
    elif not in_full:
        counts = Counter(map(_standing, reports))
        tally = "; ".join(f"{count} {what}" for what, count in sorted(counts.items()))
        emit(f"\n{tally} ({time.perf_counter() - start:.1f} s)")
    return _worst(report.exit_status for report in reports)


def verify(arguments: Namespace) -> int:
    for _ in range(0 if arguments.targets else min(arguments.jobs or workers.DEFAULT_JOBS, workers.DEFAULT_JOBS)):
        workers.shared.warm_up("symevidence.derivation.scheduling", "z3")
    reports = api.verifying(*arguments.targets, **_chosen(arguments, "timeout", "jobs"))
    return _print_reports(reports if arguments.proofs is None else _saved(reports, arguments.proofs), arguments)


def _saved(stream: Iterable[Report], path: str) -> Iterator[Report]:
    """The reports as they come. Their proofs are written after the last."""
    if path.lower().endswith((".py", ".toml")):  # `verify --proofs paper.py` must not overwrite the paper
        raise InputError(f"--proofs names the file to write, as in --proofs proofs.json; '{path}' looks like a source.")
    reports = []
    for report in stream:
        reports.append(report)
        yield report
    api.write_proofs(reports, path)


def recheck(arguments: Namespace) -> int:
    with waiting("Replaying"):
        results = api.recheck(arguments.file, **_chosen(arguments, "timeout"))
    if arguments.json:
        emit_json({"results": [result.to_json() for result in results]}, indent=2)
    else:
        for result in results:
            headline(result.verdict, result.exit_status, terminal.one_word(result.id))
            for label, line in terminal.established(result):
                emit(f"{'':10}{label:10}{line}")
        counts = Counter(result.verdict for result in results)
        emit("\n" + "; ".join(f"{count} {verdict}" for verdict, count in sorted(counts.items())))
    return _worst(result.exit_status for result in results)


def show(arguments: Namespace) -> int:
    reports = api.verifying(*arguments.targets, **_chosen(arguments, "timeout"))
    return _print_reports(api.with_working(reports) if arguments.explain else reports, arguments, in_full=True)


def derive(arguments: Namespace) -> int:
    model = api.load_model(arguments.model)
    if not arguments.json:
        emit(repr(model))
        emit("")
    return _print_reports((report for one in [model] for report in api.derive(one).values()), arguments)


def _explained(report: Report, arguments: Namespace) -> int:
    if arguments.json:
        emit_json((report.answer or {}) | {"steps": report.to_json()["steps"]})
    else:
        emit(repr(report))
    return report.verdict.exit_status


def prove(arguments: Namespace) -> int:
    if (
        (arguments.claim is None) == (arguments.file is None)
        or arguments.file
        and (arguments.given or arguments.function or arguments.explain)
    ):
        raise InputError("Give either a claim with its --given hypotheses, --function names and --explain, or --file.")
    if arguments.file is None:
        claim, *given = (
            word.removeprefix(" ") if word.startswith(" -") else word for word in (arguments.claim, *arguments.given)
        )
        options = _chosen(arguments, "timeout") | ({"functions": arguments.function} if arguments.function else {})
        if arguments.explain:
            return _explained(api.explain(claim, given, **options), arguments)
        answers: Iterable[dict[str, Any]] = [api.prove(claim, given, **options).to_json()]
    else:
        answers = with_progress(api.prove_file(arguments.file, **_chosen(arguments, "timeout", "jobs")), "Proving")
    statuses = set()
    for answer in answers:
        statuses.add(status := 2 if answer["verdict"] == "error" else Verdict(answer["verdict"]).exit_status)
        if arguments.json:
            emit_json(answer)
        else:
            where = f"at {terminal.witness_line(answer['witness'])}: " if answer["witness"] else ""
            which = f"{answer['id']}: " if answer.get("id") is not None else ""
            headline(answer["verdict"], status, which + where + answer["reason"])
    return _worst(statuses)


def _print_result(result: Any, arguments: Namespace) -> None:
    if getattr(arguments, "plot", None):
        with waiting("Drawing"):
            api.plot(result, arguments.plot)
    if getattr(arguments, "latex", None):
        emit(api.latex(result, style=arguments.latex).rstrip())
    elif arguments.json:
        emit_json(result.to_json(), indent=2)
    else:
        emit(repr(result))


def eval(arguments: Namespace) -> int:
    from ..codecheck.values import names_a_model

    values, subject = _pairs(arguments.values, "NAME=VALUE"), arguments.subject.strip()
    is_model = names_a_model(subject, values)
    for idle in ("given", "timeout") if is_model else (*_DATA, "interest", "gamma", "plot"):
        if getattr(arguments, idle):
            kind = "a formula or a result, not to a model" if is_model else "a model, not to a formula or a result"
            near = "" if is_model else suggestion(subject, map(str, Path(subject).parent.glob("*.toml")))
            what = "" if is_model else f" '{subject}' is neither a built-in model nor a .toml file.{near}"
            raise InputError(f"--{idle.replace('_', '-')} applies to {kind}.{what}")
    if not is_model:
        with waiting("Evaluating"):
            found = api.value_of(subject, values, **_chosen(arguments, "given", "digits", "timeout"))
        _print_result(found, arguments)
        return 3 if found.value is None else 0
    workers.shared.warm_up("symevidence.numeric.analysis")
    with waiting("Evaluating") as tell:
        options = _chosen(arguments, *_DATA, "interest", "digits")
        result = api.evaluate(subject, values, content=arguments.gamma, progress=tell, **options)
    return _print_numbers(result, arguments)


def _print_numbers(result: Any, arguments: Namespace) -> int:
    _print_result(result, arguments)
    return 0 if result.is_complete else 3


def elicit(arguments: Namespace) -> int:
    workers.shared.warm_up("symevidence.numeric.elicitation", "scipy.optimize")
    with waiting("Eliciting"):
        result = api.elicit(
            arguments.model, _pairs(arguments.values, "NAME=LOW:HIGH"), **_chosen(arguments, "certainty")
        )
    return _print_numbers(result, arguments)


def bias(arguments: Namespace) -> int:
    workers.shared.warm_up("symevidence.numeric.biases")
    with waiting("Finding the bias"):
        options = _chosen(arguments, "delta", "target", "interest", "digits")
        result = api.bias(arguments.model, _pairs(arguments.values, "NAME=VALUE"), **options)
    return _print_numbers(result, arguments)


def compare(arguments: Namespace) -> int:
    workers.shared.warm_up("symevidence.numeric.comparison")
    with waiting("Comparing"):
        values = _pairs(arguments.values, "NAME=VALUE")
        result = api.compare(arguments.first, arguments.second, values, **_chosen(arguments, *_DATA, "digits"))
    return _print_numbers(result, arguments)


def combine(arguments: Namespace) -> int:
    result: Any
    if getattr(arguments, idle := "kappa" if arguments.kind == "distributions" else "distance"):
        raise InputError(f"--{idle} does not apply to {arguments.kind}.")
    if arguments.kind != "distributions":
        result = api.combine(arguments.kind, arguments.values, **_chosen(arguments, "kappa", "digits"))
    elif arguments.plot:
        raise InputError("--plot draws the regret of odds, Bayes factors or probabilities, not of distributions.")
    else:
        rows = [split_list(word) for word in arguments.values]
        with waiting("Combining"):
            result = api.combine_distributions(rows, **_chosen(arguments, "distance", "digits"))
    _print_result(result, arguments)
    return 0


def latex(arguments: Namespace) -> int:
    if str(arguments.output).lower().endswith(".pdf"):
        raise InputError("The output is LaTeX source. Write it to a .tex file, then run pdflatex on that.")
    reports = api.reports_of(*arguments.targets)
    emit(api.latex(*reports, style=arguments.style, detail=arguments.detail), arguments.output)
    return _status_of_written(reports)


def gallery(arguments: Namespace) -> int:
    reports = api.reports_of(*arguments.targets)
    emit(api.gallery(reports), arguments.output)
    return _status_of_written(reports)


def _status_of_written(reports: Sequence[Report]) -> int:
    for report in (report for report in reports if report.exit_status):
        print(terminal.harmless(f"{report.id} is {report.verdict}, and is marked so."), file=sys.stderr)
    return _worst(report.exit_status for report in reports)


def _search(arguments: Namespace) -> dict[str, Any]:
    ranges = {
        name: tuple(text.split(":")) if ":" in text else text
        for name, text in _pairs(arguments.range, "NAME=LOW:HIGH").items()
    }
    return _chosen(arguments, "against", "given", "points", "seed", "full_range") | {"ranges": ranges}


def check(arguments: Namespace) -> int:
    from ..codecheck.foreign import language_of

    names = _pairs(arguments.map, "YOURS=OURS")
    result = api.check(arguments.target, names=names, **_search(arguments), **_chosen(arguments, "rtol", "log"))
    if result.is_spoilt_by_rounding:
        language = language_of(arguments.target.rpartition(":")[0])
        with suppress(InputError):  # there is no code for an integral, say
            found = api.code(arguments.against, language, seconds=_OFFER_SECONDS, **_chosen(arguments, "given", "log"))
            result.accurate_code = found.source
    _print_result(result, arguments)
    return result.exit_status


def code(arguments: Namespace) -> int:
    found = api.code(arguments.against, arguments.language, **_chosen(arguments, "given", "log", "name"))
    if found.source is None:
        print(terminal.harmless(repr(found)), file=sys.stderr)
        return 3
    emit(found.source, arguments.output)
    return 0


def table(arguments: Namespace) -> int:
    emit(api.table(**_search(arguments)), arguments.output)
    return 0
