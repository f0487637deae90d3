"""What the verdicts of a document mean for each other."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from .records import Step

_NEAR = 6


def reconciled(steps: Sequence[Step]) -> list[Step]:
    """All the steps of one document, in order."""
    return _once_each(_with_ties(_in_company(_by_one_convention(list(steps)))))


def _withheld(step: Step, reason: str) -> Step:
    return replace(step, verdict="unknown", witness=None, reason=reason)


def _by_one_convention(steps: list[Step]) -> list[Step]:
    """A step that holds only by rate is not proved in a document whose other steps hold only by scale."""
    votes: dict[str, Counter[str]] = {}
    for step in steps:
        for name, way in step.notes.get("conventions", {}).items():
            if any(rival.startswith(f"{name} ") for rival in step.notes["rivals"]):
                votes.setdefault(name, Counter())[way] += 1

    def settled(step: Step) -> Step:
        for name, way in step.notes.get("conventions", {}).items():
            for other, count in votes.get(name, Counter()).items():
                if (failure := step.notes["rivals"].get(f"{name} {other}")) and count >= votes[name][way]:
                    if count >= 2 and votes[name][way] == 1 and failure["verdict"] == "refuted":
                        return replace(step, **failure | {"reason": f"{failure['reason']}, as the other steps do"})
                    return _withheld(step, f"it holds only with {name} {way}, and other steps only with {name} {other}")
        return step

    return list(map(settled, steps))


def _in_company(steps: list[Step]) -> list[Step]:
    """A link that is far from any identity is a slip only within a calculation, some other step of which holds."""
    found = []
    for position, step in enumerate(steps):
        near = (other for other in steps[max(position - _NEAR, 0) : position + _NEAR] if other.verdict == "proved")
        chain = step.notes.get("chain", ())
        if step.notes.get("needs_company") and not any(set(chain) & set(o.notes.get("chain", ())) for o in near):
            step = _withheld(step, "it is no identity, but it may be an assumption or an equation to be solved")
        found.append(step)
    return found


def _with_ties(steps: list[Step]) -> list[Step]:
    """An earlier equation among a step's symbols may be what makes it true, unless that is an identity or a slip."""
    harmless = {
        s.tex
        for s in steps
        if (s.verdict in ("proved", "supported", "refuted") or s.notes.get("is_rounded"))
        and not s.notes.get("is_derived")
    }
    found = []
    for step in steps:
        ties = [tie for tie in step.notes.get("ties", ()) if tie not in harmless] if step.verdict == "refuted" else []
        found.append(
            _withheld(step, f"it does not hold for all values, but it may rest on ${ties[-1]}$") if ties else step
        )
    return found


def _once_each(steps: list[Step]) -> list[Step]:
    """A wrong expression spoils the link that leads to it and the one that leaves it, and whatever repeats it."""
    wrong: dict[str, Step] = {}  # the sides that a slip has produced
    carried: dict[str, Step] = {}  # and those that equal them
    found = {}
    for position, step in sorted(enumerate(steps), key=lambda pair: bool(pair[1].notes.get("is_theorem"))):
        left, right = step.notes.get("left", ""), step.notes.get("right", "")
        sources = carried if step.notes.get("is_theorem") else wrong
        source = sources.get(left) or wrong.get(step.claim or "") or carried.get(step.notes.get("carries", ""))
        if step.verdict == "refuted" and source:
            carried[right] = source
            step = _withheld(step, f"it fails too, which may be because of the slip on line {source.line}")
        elif step.verdict == "refuted" and right:
            wrong[right] = wrong[step.claim or right] = carried[right] = step
        elif step.verdict in ("proved", "supported") and left in carried:
            carried[right] = carried[left]
        found[position] = step
    return [found[position] for position in range(len(steps))]
