"""From a file to its passages."""

from collections.abc import Iterable
from pathlib import Path

from ..errors import InputError
from . import notebook
from .folder import Folder, text_of
from .markdown import MarkdownReader
from .passages import Document, Problem
from .source import Source
from .tex import TexReader
from .transcript import Transcript

_LATEX, _MARKDOWN = (".tex", ".rnw", ".snw", ".ltx", ".sty"), (".md", ".rmd", ".qmd", ".markdown")


def passages(path: str | Path, named: Iterable[str | Path] = ()) -> Document:
    """The document in a file. It may include the files in its folder, and those that are `named`."""
    name, suffix = str(path), Path(path).suffix.lower()
    if suffix not in (*_LATEX, *_MARKDOWN, ".ipynb"):
        what = "is a folder" if Path(path).is_dir() else "is of no kind that can be read"
        raise InputError(f"'{name}' {what}. Name the source: a .tex, .Rnw, .md, .Rmd, .qmd or .ipynb file.")
    transcript, folder = Transcript(name), Folder(Path(path), named)
    tex, document = TexReader(transcript, folder), transcript.document
    if suffix in _LATEX:
        tex.read(Source(name, text_of(path)))
    elif suffix in _MARKDOWN:
        MarkdownReader(Source(name, text_of(path)), transcript, tex).read()
    else:
        for number, cell in notebook.markdown_cells(Source(name, text_of(path, notebook.MAX_CHARACTERS))):
            MarkdownReader(cell, transcript, tex).read()
            document.cells |= dict.fromkeys(range(cell.line_at(0), cell.line_at(len(cell.text)) + 1), number)
    if transcript.is_muted:
        transcript.report(Problem(name, 1, r"No \begin{document} was reached, so all of this was taken as a preamble."))
    transcript.end_paragraph()
    document.included = folder.included
    return document
