"""Running seeds, and counting what came of them."""

import time
from collections import Counter
from dataclasses import dataclass, field
from hashlib import blake2b

from . import ways
from .judge import opinion
from .making import SLOW, made

COLUMNS = "proved refuted undefined vacuous supported unknown refused crash checked wrong".split()


@dataclass
class Tally:
    counts: Counter = field(default_factory=Counter)  # by way, family and column
    distinct: set = field(default_factory=set)
    faults: list = field(default_factory=list)

    def add(self, other):
        self.counts.update(other.counts)
        self.distinct |= other.distinct
        self.faults += other.faults

    def total(self, column, label=None):
        return sum(n for (*labels, name), n in self.counts.items() if name == column and label in (None, *labels))

    def record(self, seed, way, family, source, claim, answer, start):
        is_checked, objection = opinion(claim, answer.verdict, answer.witness, seed)
        for column in ("claims", answer.verdict, *["checked"] * is_checked, *["wrong"] * bool(objection)):
            self.counts[way, family, column] += 1
        self.counts[way, family, "seconds"] += time.perf_counter() - start
        self.distinct.add(
            blake2b(repr((claim.judged, claim.subject, claim.declared, claim.given)).encode()).digest()[:8]
        )
        if objection or answer.verdict == "crash":
            word = "WRONG" if objection else "CRASH"
            self.faults.append(f"{word} seed {seed}, {way}, {family}: {source}\n    {answer}\n    {objection}")
            print(self.faults[-1], flush=True)

    def table(self):
        labels = [label for place in (0, 1) for label in sorted({key[place] for key in self.counts})]
        rows = [["", "claims", *COLUMNS, "ms each"]]
        for label in (*labels, None):
            claims, *counts = (self.total(column, label) for column in ("claims", *COLUMNS))
            rows.append([label or "all", claims, *counts, round(1000 * self.total("seconds", label) / claims)])
        return "\n".join(f"{row[0]:12}" + "".join(f"{cell:>10}" for cell in row[1:]) for row in rows)


def _place(case):
    """Each slow family goes together, so that the worker keeps the imports and the lemmas that it needs."""
    return case[2] if case[2] in SLOW else ""


def run(seeds):
    tally, waiting = Tally(), []
    for seed, way, family, claim in sorted(((seed, *made(seed)) for seed in seeds), key=_place):
        start = time.perf_counter()
        way, source, claim = ways.spelled(way, claim, seed)
        if way == "derivation":
            waiting.append((seed, way, family, source, claim))
        else:
            tally.record(seed, way, family, source, claim, ways.proving(*source, family in SLOW), start)
    start = time.perf_counter()
    answers = ways.verifying([source for *_, source, _ in waiting]) if waiting else []
    share = (time.perf_counter() - start) / max(len(waiting), 1)
    for case, answer in zip(waiting, answers, strict=True):
        tally.record(*case, answer, time.perf_counter() - share)
    return tally
