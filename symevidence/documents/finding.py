"""From a file to its passages."""

import re
from pathlib import Path

from ..files import open_text
from .passages import Directive, Document, Heading, Mathematics, Prose

_MARK = re.compile(r"\$\$(.*?)\$\$|\$([^$]+)\$|<!--\s*symevidence:(.*?)-->|\*\*(Theorem|Proof):\*\*", re.S)


def passages(path: str | Path) -> Document:
    with open_text(path) as file:
        text = file.read()
    document, done = Document(name := str(path)), text.find("\n---", 3) + 4 if text.startswith("---") else 0
    for found in _MARK.finditer(text, done):
        words = re.sub(r"\[([^]]*)\]\([^)]*\)", r"\1", text[done : found.start()])
        document.passages.append(Prose(name, text.count("\n", 0, done) + 1, words))
        line, done = text.count("\n", 0, found.start()) + 1, found.end()
        if tex := found[1] or found[2]:
            lines = tuple((end.end(), line + n) for n, end in enumerate(re.finditer("\n", tex), 1))
            label = re.search(r"\\label\{(.*?)\}", tex)
            document.passages.append(Mathematics(name, line, tex, tex, bool(found[1]), "", label and label[1], lines))
        elif found[3]:
            document.passages.append(Directive(name, line, found[3].strip()))
        elif found[4]:
            kind = found[4].lower()
            document.passages.append(Heading(name, line, kind, kind="proof" if kind == "proof" else "theorem"))
    document.passages.append(Prose(name, text.count("\n", 0, done) + 1, text[done:]))
    return document
