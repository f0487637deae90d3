"""Refusing rows that sum up the data, or remark on them, and are not observations.

"Total" and "Mean" always mark such a row. "Max", "N" or "Total cholesterol" may be a name or a category, so
they are judged by how and where they occur.
"""

import re
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from ..errors import InputError
from .cells import Row, counts_up, folded, is_number, is_value, quoted, refusal

_SURE = frozenset(
    """total totals subtotal subtotals sum sums summary mean means avg median std stdev stddev deviation variance
    stderr sem iqr quartile percentile skewness kurtosis summe gesamt insgesamt gesamtergebnis zwischensumme
    mittelwert durchschnitt standardabweichung varianz anzahl somme moyenne médiane écart ecart suma promedio mediana
    desviación totale somma média soma totaal gemiddelde summa итого всего среднее 合計 合计 总计 平均 σ ∑""".split()
)
_DOUBTFUL = frozenset("average averages count minimum maximum overall highest lowest".split())
# These need closer company to be labels: "10 min" and "Max Planck" are none.
_SHORT = frozenset("min max n sd se var cv ci q1 q3 range mode all tot ave media ss xbar x\u0304".split())
_LABEL_WORDS = _SURE | _DOUBTFUL | _SHORT
_FILLERS = frozenset(
    """grand sub st dev standard error err type sample size group column value values of the arithmetic geometric
    weighted valid obs observations number no cases rows patients subjects participants 95 lower upper""".split()
)
_PHRASES = frozenset({"st dev", "standard error", "sample size", "observations", "number of observations"})
_NOTE_WORDS = frozenset("source note notes exported generated printed copyright ©".split())
_HINTS = _LABEL_WORDS | _NOTE_WORDS | {"dev", "error", "size", "observations", "s", "q", ":"}  # every label holds one
_LETTERS = re.compile(r"[a-z©À-ÖØ-öø-\u1fff∑\u3040-\u9fff]+|:")
_WORD = re.compile(r"(?:[^\W_]|\u0304)+|[∑©:]")
_LONG_TABLE, _MOST_LABELS, _LONGEST_LABEL = 20, 1_000, 6


class _Label(NamedTuple):
    word: str
    is_sure: bool


@lru_cache(maxsize=4096)
def _label(cell: str, is_first: bool, headings: frozenset[str]) -> _Label | None:
    text = re.sub(r"\b(\w)\.(?=\w\b)", r"\1", folded(cell))  # S.D. is SD
    words = _WORD.findall(re.sub(r"(?<=.)[(\[].*|[=:].*", "", text))
    core = [word for word in words if word not in _FILLERS]
    if " ".join(words) in _PHRASES:
        return _Label(words[-1], True)
    if core and _LABEL_WORDS.issuperset(core):
        return _Label(core[0], "grand" in words or not _SURE.isdisjoint(core))
    rest = [word for word in core if word not in _LABEL_WORDS]
    is_qualified = words[1:2] in (["of"], ["for"]) or headings.issuperset(rest)
    for word in core if len(core) <= _LONGEST_LABEL else core[:1]:
        if word in _SURE or word in _DOUBTFUL or word in _SHORT and is_qualified and text != "n/a":
            return _Label(word, False)
    is_note = not _NOTE_WORDS.isdisjoint(words[:1]) or re.match(r"[^\W\d][^:]*:( |$)", text)
    return _Label(":", False) if is_first and is_note else None


@dataclass(eq=False)
class _Suspect:
    row: int
    cell: str
    count: int = 0
    is_category: bool = False
    looks_like_name: bool = False
    is_exposed: bool = False  # it stands at an edge of the table, or in a row that is unlike the others


class SummaryWatch:
    """Sees every row, and raises InputError as soon as it is sure, or else in `finish`."""

    def __init__(self, origin: str, header: list[str], head: list[Row]) -> None:
        self.headings = frozenset(_WORD.findall(folded(" ".join(header))))
        self.origin, self.rows, self.width = origin, 0, len(head[0][1])
        self.suspects: dict[tuple[int, str], _Suspect] = {}
        self.run = Counter[_Suspect]()  # those since the last ordinary row
        self.previous: Row = (0, [""] * self.width)
        columns = [[cells[i] for _, cells in head] for i in range(self.width)]
        words = [
            {(label := _label(cell, i == 0, self.headings)) and label.word for cell in c} for i, c in enumerate(columns)
        ]
        # A word that fills its column is a unit or a method, and N beside Y or S is "no" or "north".
        self.ignored = {i for i, found in enumerate(words) if len(found) == 1 < len(head) and None not in found}
        self.lettered = {
            i for i, column in enumerate(columns) if {"Y", "y", "S"} & set(column) and len(set(column)) <= 4
        }
        ordinary = [cells for _, cells in head if not self._labels(cells)]
        self.texts = {i for i in range(self.width) if any(cells[i] and not is_value(cells[i]) for cells in ordinary)}
        self.filled = [i for i in range(self.width) if all(cells[i] for cells in ordinary)]
        has_values = any(is_number(cell) for cell in head[0][1][1:])
        self.has_ids = any(header[:1]) and has_values and len(head) > 2 and counts_up(columns[0])
        self.first = head[0]
        self.inner_firsts = columns[0][1:-1] if self.width > 1 else []

    def _labels(self, cells: list[str]) -> list[tuple[int, _Label]]:
        if _HINTS.isdisjoint(_LETTERS.findall(" ".join(cells).lower())):  # for speed
            return []
        return [
            (i, label)
            for i, cell in enumerate(cells)
            if i not in self.ignored
            and (label := _label(cell, i == 0, self.headings))
            and not (i in self.lettered and cell in ("N", "n"))
        ]

    def see(self, row: Row) -> None:
        self.rows += 1
        if labels := self._labels(row[1]):
            for position, label in labels:
                self._weigh(row, position, label)
        elif self.run:
            for suspect, times in self.run.items():
                suspect.is_category |= times > 1 and not suspect.is_exposed
            self.run.clear()
        self.previous = row

    def _weigh(self, row: Row, position: int, label: _Label) -> None:
        (number, cells), (previous_number, above) = row, self.previous
        cell = cells[position]
        if label.is_sure or position >= self.width or not cells[0] and 0 in self.filled:
            raise self._refusal(number, cell)
        if self.has_ids and counts_up([above[0] or "0", cells[0]]):
            return
        suspect = self.suspects.setdefault((position, cell), _Suspect(number, cell))
        if len(self.suspects) > _MOST_LABELS:
            raise self._refusal(number, cell)
        suspect.count += 1
        suspect.is_category |= cell == above[position] and all(cells[i] == above[i] for i in self.texts)
        is_code = cell.isupper() and above[position].isupper() and len(cell) == len(above[position])
        suspect.looks_like_name |= is_code or cell in ("Max", "Min")
        is_odd = position not in self.texts or not all(cells[i] for i in self.filled)
        suspect.is_exposed |= is_odd or self.rows == 1 or previous_number + 1 < number
        self.run[suspect] += 1

    def finish(self) -> list[str]:
        """The doubtful labels whose rows were taken as data with no firm ground."""
        doubtful = [
            suspect
            for suspect in self.suspects.values()
            if not suspect.is_category and suspect.count < max(3, 0.4 * self.rows)
        ]
        for suspect in doubtful:
            is_inside = self.rows >= _LONG_TABLE and not suspect.is_exposed and suspect not in self.run
            if not (is_inside and (suspect.looks_like_name or suspect.count > 1)):
                raise self._refusal(suspect.row, suspect.cell)
        self._check_ends()
        return [suspect.cell for suspect in doubtful]

    def _check_ends(self) -> None:
        """Whatever its label, a first or last row is doubtful if its first cell is of another kind than the others."""
        for (number, cells), (_, other) in ((self.previous, self.first), (self.first, self.previous)):
            others = [other[0], *self.inner_firsts]
            if others[1:] and all(map(is_number, others)) and cells[0] and not is_value(cells[0]):
                raise self._refusal(number, cells[0])
        (number, last), others = self.previous, [self.first[1][0], *self.inner_firsts]
        if others[1:] and not last[0] and all(others) and (0 in self.texts or counts_up(others)):
            problem = "only this last row has no first cell, so it may be a total. Delete the row, or give it a name."
            raise refusal(self.origin, number, problem)

    def _refusal(self, row: int, cell: str) -> InputError:
        return refusal(
            self.origin,
            row,
            f"{quoted(cell)} looks like the label of a summary or a note. "
            "Delete that row or, if it is an observation, change the label.",
        )
