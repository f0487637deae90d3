"""Plain text that stays text under pdflatex."""

import unicodedata

from ..syntax.names import GREEK

GREEK_NAMES = {letter: name for name, letter in GREEK.items()} | {
    "µ": "mu",
    "ϵ": "epsilon",
    "ϕ": "phi",
    "ς": "varsigma",
}
_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0323", "`'^~=u.\"rHvcd", strict=True)
)
_CHARACTERS = {
    **{c: f"\\{c}" for c in "_%&#${}"},
    **{
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        '"': "''",
        "`": r"{`}",
        "[": "{[}",
        "]": "{]}",
    },
    **{"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "–": "--", "—": "---", "−": "--", "§": r"\S{}"},
    **{"‘": "`", "’": "'", "“": "``", "”": "''", "…": r"\dots{}", "ο": "o"},
    **{c: f"\\{name}{{}}" for c, name in zip("ßæÆœŒøØłŁı", "ss ae AE oe OE o O l L i".split(), strict=True)},
    **{
        c: rf"\ensuremath{{\{name}}}"
        for c, name in zip("≤≥≠×∞→±∩∪∈≈·", "le ge ne times infty to pm cap cup in approx cdot".split(), strict=True)
    },
    **{letter: rf"\ensuremath{{\{name}}}" for letter, name in GREEK_NAMES.items()},
    **dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧ", "ABEZHIKMNOPTX", strict=True)),
}


def escaped(text: str) -> str:
    """Text that stays text under pdflatex. A character that its fonts lack is given by its code point."""
    pieces: list[str] = []
    for character in unicodedata.normalize("NFC", " ".join(text.split())):
        base, *marks = list(character if character in _CHARACTERS else unicodedata.normalize("NFKD", character))
        if (base in _CHARACTERS or " " <= base <= "~") and all(mark in _ACCENTS for mark in marks):
            piece = r"\i" if base == "i" and marks else _CHARACTERS.get(base, base)
            for mark in marks:
                piece = f"\\{_ACCENTS[mark]}{{{piece}}}"
            pieces.append(piece)
        else:
            pieces.append(f"{{[}}U+{ord(character):04X}{{]}}")
    return "".join(pieces)


def spaced(plain: str) -> str:
    """Escaped, with the spaces at its ends, and with places to break a long word."""
    words = (
        r"\allowbreak{}".join(escaped(word[i : i + 12]) for i in range(0, len(word), 12))
        if len(word) > 24
        else escaped(word)
        for word in plain.split()
    )
    return " " * plain[:1].isspace() + " ".join(words) + (" " if plain[-1:].isspace() and bool(plain.strip()) else "")
