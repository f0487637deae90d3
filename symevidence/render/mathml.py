"""A document's formula as MathML. latex2mathml passes text and links through, so its tree is written out here."""

import html
import re
from collections.abc import Iterator
from itertools import pairwise
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element

from ..documents.passages import COMPUTED
from .terminal import harmless

_LONGEST = 5000
_ELEMENTS = "mi mn mo mtext mspace mrow mstyle mpadded mphantom mfrac msqrt mroot msub msup msubsup munder mover"
_TAGS = frozenset(f"{_ELEMENTS} munderover mtable mtr mtd".split())
_ATTRIBUTES = frozenset(
    "accent accentunder columnalign displaystyle fence form largeop linethickness mathvariant maxsize minsize "
    "movablelimits stretchy width".split()
)
_PLAIN_VALUE = re.compile(r"[a-z-]+|\d(\.\d+)?(em|ex|px)?")
_BREAKS = frozenset("=<>≤≥≠≈∼∝≡+−⇒⟹⇔⟺")
_CLOSINGS = frozenset(")]}")
_SIGNS = {"~": "∼", ":": ":"}  # the converter takes these for letters
# What the converter does not know, in words that it does.
_RESPELLED = [
    (r"\\(?:label|tag\*?|color|vspace\*?)\s*\{[^{}]*\}|\\(?:nonumber|notag|qedhere|limits|nolimits)(?![A-Za-z])", " "),
    (r"\\(?:href|textcolor|style|class)\s*\{[^{}]*\}", " "),
    (r"[_^]\{\s*\}|\\(?:footnotemark|allowbreak|mathop|mathrel|mathbin|mathord|tiny|small)(?![A-Za-z])", " "),
    (r"\\(?:eq)?ref\s*\{([^{}]*)\}", r"\\text{(\1)}"),
    (r"\\(?:mbox|textsc|textnormal|textup|emph|(?:short)?intertext)(?![A-Za-z])", r"\\text"),
    (r"\\operatorname\*?\s*\{\s*(\\[A-Za-z]+\s*\{[^{}]*\}|\{[^{}]*\})\s*\}", r"{\1}"),
    (r"\\mathrm\s*\{([A-Za-z])\}", r"{\\text{\1}}"),
    (r"\\(?:mathds|mathbbm)(?![A-Za-z])", r"\\mathbb"),
    (r"\\bm(?![A-Za-z])", r"\\boldsymbol"),
    (r"\\coloneqq(?![A-Za-z])", ":="),
    (r"\\(?:nicefrac|sfrac)(?![A-Za-z])", r"\\frac"),
    (r"\\\\\s*\[[\d.-]+[a-z]{2}\]", r"\\\\"),
    (r"\\begin\{(?:aligned|split|gathered)\}", r"\\begin{array}{rl}"),
    (r"\\end\{(?:aligned|split|gathered)\}", r"\\end{array}"),
    (r"\\(begin|end)\{dcases\}", r"\\\1{cases}"),
    (r"\\genfrac\{(\\?.)\}\{(\\?.)\}\{0pt\}\{\}\{([^{}]*)\}\{([^{}]*)\}", r"\\left\1{\3\\atop \4}\\right\2"),
    (r"\\lefteqn(?![A-Za-z])|\\eqno\b.*", " "),
    (re.escape(COMPUTED), r"\\square "),
]


def as_text(text: str) -> str:
    return html.escape(harmless(text))


def mathml(tex: str) -> str | None:
    """One or more `math` elements, between which a line may break. None if the formula cannot be set."""
    if len(tex) > _LONGEST or tex.count("{") - tex.count(r"\{") != tex.count("}") - tex.count(r"\}"):
        return None
    if re.search(r"\\(?:newcommand|def|newenvironment|DeclareMathOperator)", tex):  # it would expand them, unlimited
        return None
    try:
        _mend(row := convert_to_element(_respelled(tex), display="block")[0])
        return " ".join(f'<math displaystyle="true">{"".join(map(_written, part))}</math>' for part in _parts(row))
    except Exception:  # the converter's errors have no common base
        return None


def _respelled(tex: str) -> str:
    for pattern, replacement in _RESPELLED:
        tex = re.sub(pattern, replacement, tex)
    tex = re.sub(r"\\text\s*\{([^{}$]*)\$([^$]*)\$([^{}$]*)\}", r"\\text{\1}\2\\text{\3}", tex)
    pieces, depth = re.split(r"(\\begin|\\end|\\\\|\\&|\\text\{[^{}]*\}|&)", tex), 0
    for position, piece in enumerate(pieces):
        depth += (piece == r"\begin") - (piece == r"\end")
        if not depth and piece in ("&", "\\\\"):
            pieces[position] = " "
    return "".join(pieces)


def _mend(element: Element) -> None:
    """Decode the entities, and space the signs and the names of functions as TeX does."""
    element.text = html.unescape(element.text or "")
    for child in element:
        _mend(child)
    if element.tag == "mi" and element.text in _SIGNS:
        element.tag, element.text = "mo", _SIGNS[element.text]
    elif element.tag == "mo" and element.text.isalpha() and not element.attrib and element.text[:3] != "lim":
        element.tag, element.attrib = "mi", {"mathvariant": "normal"}
    if element.tag in ("mi", "mo") and re.fullmatch("[Α-Ω/]", element.text) and not element.attrib:
        element.tag, element.attrib = "mi", {"mathvariant": "normal"}
    if element.tag in ("msub", "msup", "msubsup") and element[0].get("minsize"):  # or a big bracket loses its size
        (row := Element("mrow")).extend([Element("mi"), element[0]])
        element[0] = row
    if element.tag != "mrow":
        return
    if len(element) > 1 and all(child.tag == "mi" and child.get("mathvariant") == "normal" for child in element):
        element.tag, element.text, element[:] = "mi", "".join(child.text or "" for child in element), []
    spaced = list(element[:1])
    for left, right in pairwise(element):
        if left.tag == "mo" and left.text not in _CLOSINGS | {"!", "|"} and right.text in ("+", "−"):
            right.set("form", "prefix")
        is_name = [side.tag == "mi" and len(side.text or "") > 1 for side in (left, right)]
        if any(is_name) and {left.tag, right.tag}.isdisjoint({"mo", "mspace"}):
            spaced.append(Element("mspace", width="0.167em"))
        spaced.append(right)
    element[:] = spaced


def _parts(row: Element) -> Iterator[list[Element]]:
    part: list[Element] = []
    depth = 0
    for element in list(row) if row.tag == "mrow" else [row]:
        sign = element.text if element.tag == "mo" else ""
        depth += (sign in ("(", "[", "{")) - (sign in _CLOSINGS)
        if not depth and sign in _BREAKS and part and (part[-1].tag != "mo" or part[-1].text in _CLOSINGS):
            yield part
            part = []
            element.set("form", "infix")
        part.append(element)
    yield part


def _written(element: Element) -> str:
    tag = element.tag if element.tag in _TAGS else "mrow"
    attributes = "".join(
        f' {name}="{value}"'
        for name, value in element.attrib.items()
        if name in _ATTRIBUTES and _PLAIN_VALUE.fullmatch(value)
    )
    return f"<{tag}{attributes}>{as_text(element.text or '')}{''.join(map(_written, element))}</{tag}>"
