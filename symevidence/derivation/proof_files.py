"""Files of proofs: writing one, and finding what one establishes with the kernel and the gate alone."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import Any

from .. import workers
from ..display import InNotebook
from ..errors import InputError, reading
from ..files import write_whole
from ..kernel.calls import Table
from ..kernel.errors import Rejected
from ..kernel.replay import Malformed, Replay
from ..syntax.ambiguity import refuse_ambiguous
from ..syntax.notation import used_definitions
from ..syntax.printer import text
from ..syntax.terms import all_of
from ..verdict import Verdict
from . import records
from .report import Report, witness_text
from .spelling import refuse_misleading, refuse_undeclared

FORMAT, VERSION = "symevidence proofs", 1
MAX_BYTES = 32_000_000
RECHECK_SECONDS = 300.0
_NEEDING_NO_PROOF = (Verdict.SUPPORTED, Verdict.UNKNOWN)


@dataclass
class Established(InNotebook):
    """What a file establishes of a result, in the claim syntax. Only the first three fields are the file's word."""

    id: str
    claimed: Verdict
    declared: Verdict
    verdict: Verdict = Verdict.UNKNOWN
    events: list[str] = field(default_factory=list)
    functions: list[str] = field(default_factory=list)
    definitions: list[str] = field(default_factory=list)
    shown: dict[str, list[str]] = field(default_factory=dict)  # the next three as displayed, with the abbreviations
    given: list[str] = field(default_factory=list)
    statement: str | None = None
    formula: str | None = None
    family: str | None = None
    witness: dict[str, str] | None = None
    cited: list[str] = field(default_factory=list)
    problem: str | None = None

    def __bool__(self) -> bool:
        return bool(self.verdict)

    @property
    def exit_status(self) -> int:
        if self.claimed in _NEEDING_NO_PROOF and self.verdict == "unknown":
            return 3
        return int(self.problem is not None or self.verdict != self.declared)

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


def checksum(rows: Any) -> str:
    """It shows that a call was changed, even into another that would do. No verdict rests on it."""
    return sha256(json.dumps(rows, separators=(",", ":")).encode()).hexdigest()


def write_proofs(reports: Iterable[Report], path: str | Path) -> None:
    """Write the statements and the proofs of these reports to one file, for `recheck`."""
    table, results = Table(), []
    for report in reports:
        parts = None
        if report.record is not None:
            record = json.loads(report.record)
            numbers = table.merge(record["rows"][: max(record["parts"].values()) + 1])
            parts = {name: numbers[row] for name, row in record["parts"].items()}
        results.append({"id": report.id, "verdict": report.verdict, "declared": report.declared, "parts": parts})
    head = json.dumps({"format": FORMAT, "version": VERSION, "checksum": checksum(table.rows)})[1:-1]
    content = f'{{{head},\n"results": {_one_a_line(results)},\n"rows": {_one_a_line(table.rows)}}}\n'.encode()
    if len(content) > MAX_BYTES:
        raise InputError(f"The proofs take more than the limit of {MAX_BYTES:,} bytes. Write them to several files.")
    write_whole(path, content)


def _one_a_line(items: Iterable[Any]) -> str:
    return "[\n" + ",\n".join(json.dumps(item, separators=(",", ":")) for item in items) + "\n]"


def recheck(path: str | Path, *, timeout: float = RECHECK_SECONDS) -> list[Established]:
    """Replay a file of proofs, with no search and no code of the user's, and say what it establishes."""
    with reading(path), open(path, "rb") as file:
        content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise InputError(f"'{path}' is larger than the limit of {MAX_BYTES:,} bytes for a file of proofs.")
    try:
        with workers.Pool() as pool:  # a call can ask for arithmetic that never ends
            return pool.call(timeout, established_by, content)
    except Malformed as error:
        raise InputError(f"'{path}' cannot be read as proofs: {error}.") from None
    except MemoryError:
        raise InputError(f"'{path}' could not be replayed: the memory ran out.") from None
    except workers.Died as died:
        advice = f" after {timeout:g} s. Allow more with --timeout" * died.timed_out
        raise InputError(f"'{path}' could not be replayed: {died}{advice}.") from None


def established_by(content: bytes) -> list[Established]:
    """`recheck`, in this process and with no time limit."""
    try:
        file = json.loads(content)
    except RecursionError:
        raise Malformed("it is nested too deeply") from None
    except ValueError:
        raise Malformed("it is not JSON, or it was cut short") from None
    if type(file) is not dict or file.get("format") != FORMAT or type(file.get("version")) is not int:
        raise Malformed("it was not written by verify --proofs")
    if file["version"] != VERSION:
        raise Malformed(f"its format has version {file['version']}, and this symevidence reads version {VERSION}")
    if type(file.get("results")) is not list or not file["results"]:
        raise Malformed("it holds no results")
    values = Replay().values(file.get("rows"))
    if file.get("checksum") != checksum(file["rows"]):
        raise Malformed("its rows have changed since it was written")
    return [_established(entry, values) for entry in file["results"]]


def _established(entry: Any, values: list[Any]) -> Established:
    match entry:
        case {"id": str(id), "verdict": str(claimed), "declared": "proved" | "refuted" as declared, "parts": parts} if (
            claimed in list(Verdict)
        ):
            found = Established(id, Verdict(claimed), Verdict(declared))
        case _:
            raise Malformed("a result lacks its id, its verdict or its parts")
    report = Report(id, "")
    if parts is not None:
        submission = records.read(report, parts, values)
        try:
            refuse_misleading(report, submission)
            gate = records.admitted(report, submission)
            stated = gate.written(all_of(*report.stated_terms)).full
            refuse_ambiguous([stated], gate.given, stated.free)
            refuse_undeclared(report, [gate.notation.expand(submission.statement), *gate.given])
            _describe(found, report)
        except (ValueError, LookupError, RecursionError, Rejected) as error:
            raise Malformed(f"the statement of {id[:60]!a} makes no sense ({' '.join(str(error).split())})") from None
        if submission.value is not None and not found.formula or submission.family and not found.family:
            found.problem = "the proofs do not establish the formula or the family that the file gives"
    if found.verdict != found.claimed:
        cause = report.problem or "the proofs do not establish that"
        is_open = found.claimed in _NEEDING_NO_PROOF
        found.problem = f"the file says {found.claimed}" + ("" if is_open else f", but {cause}")
    elif found.verdict == "unknown":
        found.problem = "the file holds no proof of it"
    return found


def _describe(found: Established, report: Report) -> None:
    found.verdict, found.events, found.cited = report.verdict, report.events, report.cited
    found.functions = list(map(text, report.functions))
    formula = [report.closed_form.shown] if report.closed_form else []
    *given, statement = report.stated_terms
    found.shown = {"given": list(map(text, given)), "statement": [text(statement)], "formula": list(map(text, formula))}
    shown = [*report.stated_terms, *formula, *(report.family[1].values() if report.family else ())]
    found.definitions = [text(definition.as_statement) for definition in used_definitions(report.definitions, shown)]
    found.given = [text(hypothesis.full) for hypothesis in report.given]
    found.statement, found.formula = (part and text(part.full) for part in (report.statement, report.closed_form))
    found.family, found.witness = report.family_text, witness_text(report.witness)
