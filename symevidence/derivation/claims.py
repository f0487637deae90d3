"""Proving single claims, and files of them."""

import json
import re
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from importlib import import_module
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from .. import workers
from ..display import Displayed
from ..errors import InputError, listed, reading
from ..syntax.ambiguity import Reading, refuse_ambiguous
from ..syntax.events import EventSpace, events_in
from ..syntax.notation import Notation, refuse_decided, statement_of
from ..syntax.parser import is_latex
from ..syntax.sequences import for_every_index
from ..syntax.sympy_bridge import assumptions
from ..syntax.terms import TRUE, Term, conjuncts
from ..verdict import Verdict
from .intentions import as_rounded, readings_of
from .report import witness_text

CLAIM_SECONDS = 10.0
LONGEST_TIMEOUT = 86_400
_GRACE_SECONDS = 0.2
_FACTORIAL = "Write factorial(n) == m for the factorial, or n != m with spaces."


@dataclass(frozen=True, repr=False)
class Outcome(Displayed):
    verdict: Verdict
    reason: str
    witness: dict[str, str] | None
    seconds: float
    stated: tuple[Term, ...] = field(default=(), compare=False)  # the claim and then the hypotheses, as written

    def __bool__(self) -> bool:
        return bool(self.verdict)

    def to_json(self) -> dict[str, Any]:
        return {
            "verdict": str(self.verdict),
            "witness": self.witness,
            "reason": self.reason,
            "seconds": round(self.seconds, 3),
        }


def refuse_bad_timeout(seconds: float) -> None:
    if not 0 < seconds <= LONGEST_TIMEOUT:
        raise InputError(f"The time limit must be above 0 and at most {LONGEST_TIMEOUT:,} seconds.")


def prove(claim: Any, given: Any = (), *, functions: Iterable[str] = (), timeout: float = CLAIM_SECONDS) -> Outcome:
    """The verdict on a claim under hypotheses, each given as text, LaTeX or a SymPy relation.

    `functions` declares unknown functions, such as "f(x)". The claim is about all that meet the hypotheses.
    """
    refuse_bad_timeout(timeout)
    typed = [claim, *(given if isinstance(given, list | tuple) else [given])]
    heads = [functions] if isinstance(functions, str) else list(functions)
    claim, *_ = sources = [_from_latex(source, typed, heads, not n) for n, source in enumerate(typed)]
    for source in sources if isinstance(claim, str) else [claim]:  # a claim in SymPy carries its own assumptions
        refuse_decided(source)
    question = _question(sources, heads)
    rewritten = (
        re.sub(r"(?<![\w.])(\w+)!=(?!\s*0(?![\d.]))", r"factorial(\1) ==", claim) if isinstance(claim, str) else claim
    )
    if isinstance(claim, str) and rewritten != claim:
        with suppress(InputError):
            other = _question([rewritten, *sources[1:]], heads).claim
            question.readings.append(Reading(_FACTORIAL, other, tuple(question.given), is_far_fetched=True))
    if is_latex(typed[0]):
        question.readings.extend(as_rounded(typed[0], question.claim, question.given))
    question.readings.extend(_rereadings(typed, sources, heads))
    try:
        outcome = workers.shared.call(timeout + _GRACE_SECONDS, _Judge(), question, timeout)
    except workers.Died as died:
        outcome = Outcome(Verdict.UNKNOWN, str(died), None, timeout)
    reminder = f", with {listed(question.independent)} independent" if question.independent[1:] else ""
    return replace(outcome, reason=outcome.reason + reminder, stated=tuple(question.written))


def _from_latex(source: Any, sources: list[Any], heads: list[str], is_claim: bool) -> Any:
    if not is_latex(source):
        return source
    from ..mathtex.formulas import in_claim_syntax

    return in_claim_syntax(source, sources, heads, is_claim)


def _rereadings(typed: list[Any], sources: list[Any], heads: list[str]) -> Iterator[Reading]:
    """Each is taken in the claim and in its hypotheses at once."""
    if not any(map(is_latex, typed)):
        return
    from ..mathtex.formulas import rereadings

    found = [rereadings(tex, typed, heads, not n) if is_latex(tex) else {} for n, tex in enumerate(typed)]
    for advice in dict.fromkeys(chain(*found)):
        with suppress(InputError):
            other = _question([texts.get(advice, source) for texts, source in zip(found, sources, strict=True)], heads)
            yield Reading(advice, other.claim, tuple(other.given))


class _Question(NamedTuple):
    written: list[Term]  # the claim and the hypotheses, in the claim syntax
    claim: Term
    given: list[Term]
    declared: frozenset[str]  # SymPy's symbols are variables, whatever their names
    spellings: dict[Term, Term]
    readings: list[Reading]  # those that the text alone shows
    independent: list[str]  # the declared variables that are so only because that is the convention


def _question(sources: list[Any], heads: list[str]) -> _Question:
    notation = Notation()
    for head in heads:
        notation.declare(head)
    shown = list(map(statement_of, notation.read_together(sources)))
    shown += dict.fromkeys(h for source in sources for h in notation.read_together(assumptions(source)))
    notation.declare_random(shown[1:])
    declares = [bool(notation.randoms) and all(map(notation.randoms.declares, conjuncts(h))) for h in shown[1:]]
    others = [h for h, is_declaration in zip(shown[1:], declares, strict=True) if not is_declaration]
    shown[1:] = [for_every_index(h, shown[0], others) if h in others else h for h in shown[1:]]
    refuse_ambiguous(shown[:1], shown[1:], notation.symbols)
    notation.events = EventSpace(name for name in events_in(shown) if name not in notation.randoms)
    given, claim = [h for h in map(notation.supposed, shown[1:]) if h is not TRUE], notation.expand(shown[0])
    given += notation.events.axioms
    readings, independent = list(readings_of(notation, shown[0], given)), notation.randoms.unrelated
    return _Question(shown, claim, given, frozenset(notation.symbols), notation.spellings, readings, independent)


class _Judge:
    """Loads the prover when the worker unpickles it, before the clock starts. The caller never needs it."""

    def __reduce__(self) -> tuple[Any, ...]:
        return _loaded_judge, ()

    def __call__(self, question: _Question, seconds: float) -> Outcome:
        from ..tactics.readings import other_readings, refuse_unsided_limits
        from ..tactics.verdicts import judge

        start, (written, claim, given, declared, spellings, readings, _) = time.perf_counter(), question
        readings = [*other_readings(claim, given, declared), *readings]
        try:
            refuse_unsided_limits(written, given)
            judgement = judge(claim, given, seconds - (time.perf_counter() - start), readings).spelled(spellings, claim)
        except (RecursionError, MemoryError, OverflowError):
            return Outcome(Verdict.UNKNOWN, "the claim is too large to work with", None, time.perf_counter() - start)
        return Outcome(
            judgement.verdict, judgement.reason, witness_text(judgement.witness), time.perf_counter() - start
        )


def _loaded_judge() -> _Judge:
    import_module("symevidence.tactics.verdicts")
    return _Judge()


def prove_file(
    path: str | Path, *, timeout: float = CLAIM_SECONDS, jobs: int | None = None
) -> Iterator[dict[str, Any]]:
    """One answer, with its `id`, for each line of a JSON Lines file. A line that cannot be read gets `error`."""

    def answer(numbered: tuple[int, str]) -> dict[str, Any]:
        row: Any = None
        try:
            row = json.loads(numbered[1], parse_constant=lambda _: None)  # NaN could not be written back as an id
            return {"id": _claim_row(row).get("id")} | prove(
                row["claim"], row.get("given") or [], functions=row.get("functions") or [], timeout=timeout
            ).to_json()
        except (ValueError, RecursionError) as error:
            cause = (
                str(error)
                if isinstance(error, InputError)
                else f"this is not JSON ({getattr(error, 'msg', 'too large')})."
            )
            id = row.get("id") if isinstance(row, dict) else None
            return {
                "id": id,
                "verdict": "error",
                "witness": None,
                "reason": f"Line {numbered[0]}: {cause}",
                "seconds": 0.0,
            }

    with reading(path), open(path, encoding="utf-8-sig") as lines:
        filled = ((number, line) for number, line in enumerate(lines, 1) if line.strip())
        if (first := next(filled, None)) is None:
            raise InputError(f"'{path}' holds no claims.")
        yield from workers.shared.map(answer, chain([first], filled), jobs)


def _claim_row(row: Any) -> dict[str, Any]:
    if not isinstance(row, dict) or not isinstance(row.get("claim"), str):
        raise InputError('expected an object with a "claim" that is text.')
    for key in ("given", "functions"):
        texts = row.get(key) or []
        if not isinstance(texts, str) and not (isinstance(texts, list) and all(isinstance(h, str) for h in texts)):
            raise InputError(f'"{key}" must be a list of text.')
    if odd := [key for key in row if key != "given" and key.strip().lower() == "given"]:
        raise InputError(f'the key "{odd[0]}" must be spelled "given".')
    return row
