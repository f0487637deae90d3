"""A rough width for LaTeX mathematics, to decide where to break it."""

import re
from itertools import zip_longest

_TOKEN = re.compile(r"\\[a-zA-Z]+|\\.|.", re.DOTALL)
_INVISIBLE = r"\left \right \bar \hat \underline \overline \mathit \mathrm \mathbb \mathbf \mathcal \displaystyle &"
_WIDTHS: dict[str, float] = {
    **dict.fromkeys((*_INVISIBLE.split(), " "), 0.1),
    **dict.fromkeys(r"= < > \le \ge \ne \in \sim \to \subseteq \Pr".split(), 2.7),
    **dict.fromkeys(r"+ - \cap \cup \times".split(), 2.4),
    **dict.fromkeys(r"\log \exp \max \min \lim \sin \cos \sum \prod".split(), 3.5),
    **dict.fromkeys("(),", 0.9),
    **{r"\implies": 5.5, r"\iff": 6, r"\int": 2.2, r"\sqrt": 1.9, r"\mid": 1.7, r"\,": 0.35, r"\quad": 2, r"\qquad": 4},
}


def width(tex: str) -> float:
    """A rough width, in digits."""
    if found := re.search(r"\\begin\{cases\}((?:(?!\\begin).)*?)\\end\{cases\}", tex):
        columns = zip(*(row.split(" & ") for row in re.split(r"\\\\\[\dpt\]", found[1])), strict=True)
        return width(
            tex[: found.start()]
            + "m" * round((sum(max(map(width, column)) for column in columns) + 4) / 1.6)
            + tex[found.end() :]
        )
    tokens = iter(_TOKEN.findall(tex))

    def one(token: str) -> float:
        if token == "{":
            return sum(map(one, iter(lambda: next(tokens, "}"), "}")))
        if token in (r"\frac", r"\binom", r"\overset"):
            return max(one(next(tokens)), one(next(tokens))) + 0.6
        if token in (r"\text", r"\textit"):
            return 0.95 * len(list(iter(lambda: next(tokens, "}"), "}")))
        return (
            0.65 * one(next(tokens, ""))
            if token in "^_"
            else float(_WIDTHS.get(token, 1.6 if token.isupper() or token == "m" else 1.1))
        )

    return sum(map(one, tokens))


def display_width(tex: str) -> float:
    """Of a formula, or of the columns of an alignment."""
    if r"\begin{aligned}" not in tex:
        return width(tex)
    rows = [re.split(r"(?<!\\)&+", row) for row in tex.splitlines()[1:-1]]
    return sum(max(map(width, column)) + 1 for column in zip_longest(*rows, fillvalue="")) if "cases" not in tex else 99
