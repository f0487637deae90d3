"""The standard commands and environments that decide what is mathematics, what is prose and what is neither."""


def commands(names: str) -> frozenset[str]:
    return frozenset(f"\\{name}" for name in names.split())


DISPLAYS = frozenset(
    "equation align alignat flalign xalignat xxalignat gather multline eqnarray displaymath dmath IEEEeqnarray "
    "empheq numcases subnumcases".split()
)
# Code, and places where `x = x + 1` or `y = 2x` claims nothing.
SKIPPED = frozenset(
    "verbatim Verbatim BVerbatim LVerbatim lstlisting minted alltt comment filecontents knitrout Schunk Sinput Soutput "
    "Scode Code CodeChunk CodeInput CodeOutput Shaded Highlighting pycode sageblock sagesilent luacode tikzpicture "
    "tikzcd pspicture picture algorithm algorithmic thebibliography".split()
)
LISTS = frozenset("itemize enumerate description compactitem compactenum inparaenum list".split())
TABLES = {"tabular": 0, "longtable": 0, "tabularx": 1, "tabulary": 1, "tabular*": 1}  # arguments before the columns
SECTIONS = {
    f"\\{name}": max(level, 0)
    for level, name in enumerate("part chapter section subsection subsubsection paragraph subparagraph".split(), -1)
}
_SORTS = (
    "theorem thm, lemma lem, proposition prp prop, corollary cor, conjecture cnj, definition def defn, "
    "example exm, exercise exr, remark rem, assumption, claim, fact, result, problem, solution sol, proof"
)
THEOREMS = {name: names.split()[0] for names in _SORTS.split(",") for name in names.split()}
TEXT_BOXES = commands(
    "text textrm textit textbf textsf texttt textsc textup textnormal emph mbox hbox fbox intertext shortintertext tag "
    "footnote"
)
# An author who redefines one of these changes how it looks, by means that only TeX can follow.
FIXED = frozenset(SECTIONS) | commands(
    "begin end [ ] ( ) \\ par item label ref eqref cite caption footnote input include left right frac sqrt text "
    "ensuremath xspace maketitle begin{document} end{document} def let newcommand renewcommand else fi"
)


def environment_of(text: str, edge: str = "begin") -> str:
    """The name in the edge of an environment, without a star. For any other token it is empty."""
    return text[len(edge) + 2 : -1].rstrip("*") if text.startswith(f"\\{edge}{{") else ""


def is_fixed(name: str) -> bool:
    environment = environment_of(name) or environment_of(name, "end")
    return name in FIXED or any(environment in names for names in (DISPLAYS, LISTS, TABLES, THEOREMS))
