"""Handing claims to the toolkit, as a user does."""

import re
from fractions import Fraction
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import NamedTuple

import symevidence
from symevidence.timelimit import within

from .judge import letters, some_point
from .to_latex import latex
from .to_sympy import in_sympy

QUICK_SECONDS, SLOW_SECONDS, LOADING_SECONDS = 0.2, 0.4, 2
RESULT_SECONDS = 3  # loading a file of derivations must fit in it too
CRASH = re.compile(r"INTERNAL ERROR|the process ended|\b[A-Z]\w+Error: ")


class Answer(NamedTuple):
    verdict: str  # also "refused", for bad input, and "crash"
    witness: dict | None = None
    reason: str = ""


def spelled(way, claim, seed):
    """The way, what goes in by it, and the claim for the judge. What a way has no notation for goes in as text."""
    try:
        # SymPy may evaluate an integral without end while it builds a comparison.
        if way == "sympy" and (built := within(1, lambda: in_sympy(claim, with_assumptions=seed % 2))):
            statement, given, claim = built
            return way, (statement, given), claim
        if way == "latex":
            return way, (latex(claim.plain), [latex(h) for h in (*claim.declared, *claim.given)]), claim
        if way == "derivation":
            return way, script(claim, seed), claim
    except NotImplementedError:
        pass
    return "text", (claim.plain, [*claim.declared, *claim.given]), claim


def proving(statement, given, is_slow):
    try:
        outcome = symevidence.prove(statement, given, timeout=SLOW_SECONDS if is_slow else QUICK_SECONDS)
        # A lemma is proved on first use, and a worker that is stopped each time would never get to keep it.
        if is_slow and outcome.seconds == SLOW_SECONDS:
            outcome = symevidence.prove(statement, given, timeout=LOADING_SECONDS)
    except symevidence.InputError as error:
        return Answer("refused", reason=str(error))
    except Exception as error:
        return Answer("crash", reason=repr(error))
    return Answer("crash" if CRASH.search(outcome.reason) else str(outcome.verdict), outcome.witness, outcome.reason)


def script(claim, seed):
    """A result with the claim as its step, or an erratum that offers any point as a witness against it."""
    random, sides = Random(seed), re.fullmatch(r"([^{<>=]*) == {([^<>=]*)}", claim.text)
    given = [f"forall(i, {h})" if "[i]" in h else h for h in claim.given]
    kind, ending = "result", f"have({claim.plain!r})"
    point = {name: x for name, x in (some_point(claim, random) or {}).items() if "[" not in name}
    is_plain = not claim.declared and "[" not in claim.text and all(isinstance(x, Fraction) for x in point.values())
    if random.random() < 0.25 and is_plain and letters(claim.plain) <= set(point):
        kind, ending = "erratum", f"refute({claim.plain!r}, **{ ({name: str(x) for name, x in point.items()}) })"
    elif random.random() < 0.5 and sides:
        ending = f"calc({sides[1]!r}).eq({sides[2]!r})"
    return f"@{kind}('s.{seed}')\ndef _(d):\n    d.given(*{[*claim.declared, *given]})\n    return d.{ending}\n"


def verifying(scripts):
    """An answer for each. They share one file, since a file gets a new process."""
    with TemporaryDirectory() as folder:
        (path := Path(folder, "campaign_results.py")).write_text(
            "\n".join(("from symevidence import erratum, result", *scripts))
        )
        reports = [report.to_json() for report in symevidence.verifying(path, timeout=RESULT_SECONDS)]
    by_id = {report["id"]: report for report in reports}
    lost = {"verdict": "unknown", "problem": "the file did not load in time", "steps": [], "witness": None}
    return [_answer(by_id.get(text.split("'")[1], lost)) for text in scripts]


def _answer(report):
    if CRASH.search(problem := report["problem"] or ""):
        return Answer("crash", reason=problem)
    # The only step is the claim, so its verdict counts where the result has none.
    decided = report["steps"][-1] if report["verdict"] == "unknown" and report["steps"] else report
    return Answer(decided["verdict"], decided.get("witness"), problem)
