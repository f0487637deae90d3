"""Proving single claims, and files of them."""

import json
import time
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import import_module
from itertools import chain
from pathlib import Path
from typing import Any

from .. import workers
from ..errors import InputError, reading
from ..syntax.events import EventSpace, events_in
from ..syntax.notation import Notation, statement_of
from ..syntax.sympy_bridge import assumptions
from ..syntax.terms import Term
from ..verdict import Verdict
from .report import witness_text

CLAIM_SECONDS = 10.0
LONGEST_TIMEOUT = 86_400
_GRACE_SECONDS = 0.2
_LOOK_LIKE_CONSTANTS = {"π": "pi for the constant", "inf": "oo for infinity", "infinity": "oo for infinity"}


@dataclass(frozen=True)
class Outcome:
    verdict: Verdict
    reason: str
    witness: dict[str, str] | None
    seconds: float

    def __bool__(self) -> bool:
        return bool(self.verdict)

    def to_json(self) -> dict[str, Any]:
        return {
            "verdict": str(self.verdict),
            "witness": self.witness,
            "reason": self.reason,
            "seconds": round(self.seconds, 3),
        }


def prove(claim: Any, given: Any = (), *, timeout: float = CLAIM_SECONDS) -> Outcome:
    """The verdict on a claim under hypotheses, each given as text or as a SymPy relation."""
    if not 0 < timeout <= LONGEST_TIMEOUT:
        raise InputError(f"The time limit must be above 0 and at most {LONGEST_TIMEOUT:,} seconds.")
    sources = [claim, *(given if isinstance(given, list | tuple) else [given])]
    notation = Notation()
    shown = [statement_of(notation.read(source)) for source in sources]
    for name in sorted(shown[0].free.difference(*(hypothesis.free for hypothesis in shown[1:]))):
        if constant := _LOOK_LIKE_CONSTANTS.get(name.lower()):
            raise InputError(f"{name} is an ordinary variable here, and no hypothesis mentions it. Write {constant}.")
    notation.events = EventSpace(events_in(shown))
    statement, *hypotheses = map(notation.expand, shown)
    hypotheses += dict.fromkeys([*notation.events.axioms, *(h for source in sources for h in assumptions(source))])
    try:
        return workers.shared.call(timeout + _GRACE_SECONDS, _Judge(), statement, hypotheses, timeout)
    except workers.Died as died:
        return Outcome(Verdict.UNKNOWN, str(died), None, timeout)


class _Judge:
    """Loads the prover when the worker unpickles it, before the clock starts. The caller never needs it."""

    def __reduce__(self) -> tuple[Any, ...]:
        return _loaded_judge, ()

    def __call__(self, claim: Term, given: list[Term], seconds: float) -> Outcome:
        from ..tactics.verdicts import judge

        start = time.perf_counter()
        try:
            judgement = judge(claim, given, seconds)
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
            row = json.loads(numbered[1])
            return {"id": _claim_row(row).get("id")} | prove(
                row["claim"], row.get("given") or [], timeout=timeout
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
    given = row.get("given") or []
    if not isinstance(given, str) and not (isinstance(given, list) and all(isinstance(h, str) for h in given)):
        raise InputError('"given" must be a list of text.')
    if odd := [key for key in row if key != "given" and key.strip().lower() == "given"]:
        raise InputError(f'the key "{odd[0]}" must be spelled "given".')
    return row
