"""The Markdown cells of a Jupyter notebook, with the lines that they have in its file."""

import json
from collections.abc import Iterator
from json.decoder import scanstring  # type: ignore[attr-defined]
from json.scanner import py_make_scanner  # type: ignore[attr-defined]
from typing import Any

from ..errors import InputError
from .source import Source

MAX_CHARACTERS = 200_000_000  # most of it is pictures


class _Placed(str):
    offset: int


def _placed(text: str, offset: int, strict: bool) -> tuple[_Placed, int]:
    value, end = scanstring(text, offset, strict)
    placed = _Placed(value)
    placed.offset = offset
    return placed, end


def _cells(file: Source) -> list[Any]:
    decoder: Any = json.JSONDecoder(strict=False)
    decoder.parse_string = _placed
    decoder.scan_once = py_make_scanner(decoder)  # the faster one ignores parse_string
    try:
        notebook = decoder.decode(file.text)
    except json.JSONDecodeError as error:
        raise InputError(f"{file.file}:{error.lineno}: This is not a notebook's JSON ({error.msg}).") from None
    except (ValueError, RecursionError):
        notebook = None
    if not isinstance(notebook, dict) or not isinstance(cells := notebook.get("cells"), list):
        raise InputError(f"'{file.file}' has no list of cells. Save it with Jupyter, in format 4.")
    return cells


def markdown_cells(file: Source) -> Iterator[tuple[int, Source]]:
    """Each with its number among all cells, from 1."""
    for number, cell in enumerate(_cells(file), 1):
        if not isinstance(cell, dict) or cell.get("cell_type") != "markdown":
            continue
        pieces = written if isinstance(written := cell.get("source", []), list) else [written]
        if not all(isinstance(piece, _Placed) for piece in pieces):
            raise InputError(f"In '{file.file}', the source of cell {number} is not text.")
        texts, lines, length = [], [], 0
        for piece in pieces:
            texts.append(piece.replace("\r\n", "\n").replace("\r", "\n").replace("\0", " "))
            lines.append((length, file.line_at(piece.offset)))
            length += len(texts[-1])
        if length:
            yield number, Source(file.file, "".join(texts), lines)
