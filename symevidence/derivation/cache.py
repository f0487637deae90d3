"""Records kept between runs. A result's is replayed and passes the gate again, so a bad one only costs time."""

import json
import os
import time
from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_cache_path

from ..errors import InputError
from ..files import write_whole
from ..kernel.replay import EFFORTS, Replay
from . import records
from .gate import Submission
from .report import Report

VARIABLE = "SYMEVIDENCE_CACHE"
MAX_BYTES = 64_000_000
_SUFFIX = ".symevidence-proof"  # the folder may be the user's choice, and hold files that are not ours to delete
_WRITES_BETWEEN_TRIMS = 50
_writes = count()
_replay = Replay(EFFORTS[:-1])  # the greatest effort could take longer than the search


class Question(NamedTuple):
    """What a record answers."""

    content: str  # all that the derivation depends on, besides the toolkit's source
    is_answered_by: Callable[[Report], bool] | None = None  # where the statement is known beforehand


def source_digest(*folders: Path) -> str:
    digest = sha256()
    for path in (path for folder in folders for path in sorted(folder.rglob("*.py"))):
        with suppress(OSError):  # an editor's lock file may be a link to nothing
            digest.update(path.name.encode() + sha256(path.read_bytes()).digest())
    return digest.hexdigest()


# Read now, while the files are those that were imported. In a checkout the catalogue lies beside the package.
_PACKAGE = Path(__file__).parent.parent
_SOURCE = source_digest(_PACKAGE, *[_PACKAGE.with_name("derivations")] * (not (_PACKAGE / "derivations").is_dir()))


def _place(question: Question) -> Path | None:
    if (chosen := os.environ.get(VARIABLE, "")).lower() == "off":
        return None
    folder = Path(chosen) if chosen else user_cache_path("symevidence", appauthor=False)
    return folder / (sha256(ascii((_SOURCE, question.content)).encode()).hexdigest() + _SUFFIX)


def _seal(place: Path, record: bytes) -> bytes:
    """It shows damage to the wording, which no replay would, and an entry that lies under another's name."""
    return sha256(place.name.encode() + record).hexdigest().encode()


def stored(question: Question) -> bytes | None:
    """What was kept for the question, if it is undamaged. It then counts as recently used."""
    with suppress(OSError):
        if (place := _place(question)) is not None and place.is_file() and place.stat().st_size <= MAX_BYTES:
            seal, _, content = place.read_bytes().partition(b"\n")
            if seal == _seal(place, content):
                with suppress(OSError):
                    os.utime(place)
                return content
    return None


def replayed(question: Question, heading: Report, second_opinion: bool) -> tuple[Report, Submission] | None:
    """The report that the cached record establishes, if it is the declared one and, if asked, mpmath has seen it."""
    start, report = time.perf_counter(), deepcopy(heading)
    with suppress(Exception):  # whatever is wrong with an entry, the derivation can still be run
        if (content := stored(question)) is None or not (record := json.loads(content))["digits"] and second_opinion:
            return None
        submission = records.restore(report, record, _replay.values(record["rows"]))
        if report.is_as_declared and (question.is_answered_by is None or question.is_answered_by(report)):
            report.record, report.seconds = content.decode(), time.perf_counter() - start
            return report, submission
    return None


def keep(question: Question, record: str | None) -> None:
    """Store the record; with none, drop what was stored."""
    with suppress(OSError, InputError):
        if (place := _place(question)) is None:
            return
        place.unlink(missing_ok=True)  # a link or a pipe of this name must not be written through
        if record is not None:
            place.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            write_whole(place, b"\n".join((_seal(place, record.encode()), record.encode())))
            if next(_writes) % _WRITES_BETWEEN_TRIMS == 0:
                _trim(place.parent)


def _trim(folder: Path) -> None:
    """Delete what was used longest ago, down to the limit. That takes the drafts of killed processes too."""
    entries, total = [], 0
    for path in folder.glob(f"*{_SUFFIX}*"):
        with suppress(OSError):  # another process is trimming as well
            entries.append((path.stat(), path))
    for status, path in sorted(entries, key=lambda entry: -entry[0].st_mtime):
        if (total := total + status.st_size) > MAX_BYTES:
            path.unlink(missing_ok=True)
