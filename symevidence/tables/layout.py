"""The shape of a table, as its first rows show it."""

import re
from collections.abc import Collection

from ..errors import InputError, suggestion
from .cells import Grid, Row, counts_up, extent, folded, has_value, is_number, quoted, starts_with_hash
from .header import find_header, usual_width

HEAD_ROWS = 1_000


class Layout:
    def __init__(self, grid: Grid, first_rows: list[Row], names: Collection[str]) -> None:
        self.origin, self.separator = grid.origin, grid.separator
        filled = [row for row in first_rows if row[1]]
        self.header_row, self._heading = find_header(first_rows, names, self.separator) or (0, [])
        opening = next((number for number, cells in filled if _may_open_data(cells)), 1)
        self._top = self.header_row + 1 if self._heading else opening
        below = [row for row in filled if row[0] >= self._top]
        self._has_hash_ids = all(starts_with_hash(cells) for _, cells in below if has_value(cells))
        records = [cells for _, cells in below if has_value(cells) and not self._is_comment(cells)]
        if not records:
            where = f" in its first {len(first_rows):,} rows" if next(grid.rows, None) else ""
            raise InputError(f"{self.origin} holds no numbers{where}.")
        self._is_list = self._runs_across(records)
        self.header = self._headings(records, grid.opens_with_quotes)
        self.width = 1 if self._is_list else len(self.header) or max(map(extent, records))
        self.head = [
            (number, (cells + [""] * self.width)[: self.width])
            for number, row in below
            if not self._is_comment(row) and not self._is_remark(row, is_set_apart=True)
            for cells in ([[cell] for cell in row[:HEAD_ROWS]] if self._is_list else [row])
        ]

    def _is_comment(self, cells: list[str]) -> bool:
        return starts_with_hash(cells) and not (self._has_hash_ids and len(cells) > 1 and has_value(cells))

    def _is_remark(self, cells: list[str], is_set_apart: bool) -> bool:
        """Whether a row is a line of prose, as a footer is."""
        is_prose = ":" in cells[0] or " " in cells[0] and extent(cells) == 1
        return is_prose and (is_set_apart or len(cells) == 1 < self.width) and not has_value(cells)

    def _runs_across(self, records: list[list[str]]) -> bool:
        """Whether the values are a bare list, typed across the page."""
        if len(records) == 1 and not self._heading:
            return extent(records[0]) > 1 and records[0][0] != ""
        if self.separator != " " or len(self._heading) > 1 or len(set(map(len, records))) == 1:
            return False
        is_grouped = all(re.fullmatch(r"[-+]?\d{1,3}( \d{3})*([.,]\d+)?", " ".join(cells)) for cells in records)
        return not is_grouped and not counts_up([cells[0] for cells in records])

    def _headings(self, records: list[list[str]], is_quoted: bool) -> list[str]:
        if not self._heading:
            return []
        header = self._heading[: extent(self._heading)]
        if self.separator == " " and header[0] == "#" and len(header) > usual_width([(0, r) for r in records]):
            del header[0]  # NumPy writes its header as a comment
        firsts = [cells[0] for cells in records]
        are_names = self.separator != "," and (counts_up(firsts) or not any(map(is_number, firsts)))
        is_one_wider = {len(cells) for cells in records} == {len(self._heading) + 1} and any(r[-1] for r in records)
        if is_one_wider and (is_quoted or are_names) and len(set(firsts)) == len(firsts):
            self._heading = header = ["", *header]  # write.table gives its row names no heading
        return header

    def has(self, name: str) -> bool:
        return folded(name) in map(folded, self.header)

    def position(self, name: str) -> int:
        """A column by its name, in any letter case if that is clear."""
        found = [i for i, heading in enumerate(self.header) if heading == name] or [
            i for i, heading in enumerate(self.header) if folded(heading) == folded(name)
        ]
        if len(found) > 1:
            raise InputError(f"{self.origin} has {len(found)} columns named '{name}'. Rename all but one.")
        if not found:
            known = f"Its columns are {self.listed_columns()}." if self.header else "It has no header."
            raise InputError(f"{self.origin} has no column '{name}'.{suggestion(name, self.header)} {known}")
        return found[0]

    def listed_columns(self) -> str:
        return ", ".join(map(quoted, [heading for heading in self.header if heading][:20]))


def _may_open_data(cells: list[str]) -> bool:
    return has_value(cells) and not (len(cells) == 1 and starts_with_hash(cells))
