"""Which group of a grouping column belongs to which sample."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal

from ..errors import InputError, suggestion
from ..tables.cells import MISSING, folded, quoted

_MOST_LEVELS = 50
_NUMBER = re.compile(r"[-+]?\d{1,20}(?:[.,]\d{1,20})?")
_NO_LABEL = MISSING - {"none", "-"}  # those two are common names of a control group


def level_of(label: str) -> str | None:
    """None if the label is missing. 1, 1.0 and 1,0 are one group."""
    label = unicodedata.normalize("NFC", label.strip())
    if _NUMBER.fullmatch(label):
        return format(Decimal(label.replace(",", ".")).normalize(), "f")
    return None if label.lower() in _NO_LABEL else label


def _natural(level: str) -> list[tuple[Decimal, str]]:
    """So that 5 mg comes before 10 mg."""
    if _NUMBER.fullmatch(level):
        return [(Decimal(level), "")]
    pieces = re.findall(r"(\d{1,20}(?:\.\d+)?)|(\D+)", level.casefold())
    return [(Decimal(number or "inf"), text) for number, text in pieces]


def levels_in(labels: Iterable[str], column: str, order: Iterable[object] = ()) -> list[str]:
    """In the order of an ordered factor, or else sorted."""
    found: set[str] = set()
    for level in filter(None, map(level_of, labels)):
        found.add(level)
        if len(found) > _MOST_LEVELS:
            raise InputError(f"The column '{column}' has more than {_MOST_LEVELS} groups.")
    if not found:
        raise InputError(f"The column '{column}' holds no label of a group.")
    ranks = {level_of(str(label)): rank for rank, label in enumerate(order)}
    return sorted(found, key=lambda level: (ranks.get(level, 0), _natural(level), level))


def assigned(levels: list[str], column: str, samples: Sequence[str], chosen: Mapping[str, str]) -> dict[str, str]:
    """The sample of each group: as chosen, or by their names, or else in order. Only a choice leaves groups out."""
    listing = f"The column '{column}' has the groups {', '.join(map(quoted, levels))}"
    if len(known := {folded(level): level for level in levels}) < len(levels):
        raise InputError(f"{listing}, which differ only in letter case or spacing. Spell each in one way.")
    found: dict[str, str] = {}
    for name in (name for name in samples if name in chosen):
        if (level := known.get(folded(level_of(chosen[name]) or ""))) is None:
            raise InputError(f"{listing}, but not '{chosen[name]}'.{suggestion(chosen[name], levels)}")
        if found.setdefault(level, name) != name:
            raise InputError(f"The group '{level}' is given to both {found[level]} and {name}.")
    spare, names = [level for level in levels if level not in found], [name for name in samples if name not in chosen]
    namesakes = {level: name for name in names if (level := known.get(folded(name))) in spare}
    if names and (len(spare) != len(names) or 0 < len(namesakes) < len(names)):
        example = " ".join(f"{name}={level}" for name, level in zip(samples, levels, strict=False))
        advice = f" Say which is which, as in {example}." if len(levels) >= len(samples) else ""
        raise InputError(f"{listing}, but the model has the samples {', '.join(samples)}.{advice}")
    return found | (namesakes or dict(zip(spare, names, strict=False)))
