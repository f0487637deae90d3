"""Finding the mathematics in LaTeX, Markdown and notebooks."""

import json
import os

import pytest
from hypothesis import given, strategies as st

from symevidence import InputError
from symevidence.documents.finding import passages
from symevidence.documents.passages import Directive, Heading, Mathematics, Prose


@pytest.fixture
def read(tmp_path):
    def read(text, name="paper.tex", others=None, named=()):
        for file, content in {name: text, **(others or {})}.items():
            (path := tmp_path / "paper" / file).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return passages(tmp_path / "paper" / name, named)

    return read


def formulas(document):
    return [passage for passage in document.passages if isinstance(passage, Mathematics)]


def texts(document):
    return [formula.tex.replace(" ", "") for formula in formulas(document)]


def problems(document):
    return [(os.path.basename(file), line, message) for file, line, message in document.problems]


def outline(document):
    return [(p.kind, p.text) for p in document.passages if isinstance(p, Heading)]


def test_each_way_to_write_a_formula(read):
    document = read(
        r"""$a$$b$ \(c\) \begin{math}d\end{math} \ensuremath{e} costs \$5 and 5\% % $no$
        $$f$$ \[g\] \begin{equation*}h\end{equation*}
        \begin{alignat}{2} i &= j \label{eq:i} \\[2pt] &= k \end{alignat}
        \begin{eqnarray} l &=& m \end{eqnarray} $n \text{ if $o$}$"""
    )
    assert [(f.line, f.tex, f.is_display, f.environment, f.label) for f in formulas(document)] == [
        *((1, letter, False, "", None) for letter in "abcde"),
        (2, "f", True, "", None),
        (2, "g", True, "", None),
        (2, "h", True, "equation", None),
        (3, r"i &= j \label{eq:i} \\[2pt] &= k", True, "alignat", "eq:i"),
        (4, "l &=& m", True, "eqnarray", None),
        (4, r"n \text{ if $o$}", False, "", None),
    ]
    assert not document.problems


def test_lines_are_exact_through_comments_and_macros(read):
    (formula,) = formulas(
        read("\\newcommand\\p[2]{(#2\n+#1)}\n\\begin{align}\na % one\n% two\n&= \\p{b}\n{c} \\\\\n&= d\n\\end{align}")
    )
    assert [formula.line_at(formula.tex.index(letter)) for letter in "abcd"] == [4, 6, 7, 8]
    assert (formula.line, formula.source) == (3, "a % one\n% two\n&= \\p{b}\n{c} \\\\\n&= d")


@pytest.mark.parametrize(
    "text, expected",
    [
        (r"\newcommand{\E}[2][]{E_{#1}[#2]} $\E{X} \E[Y]Z$", "E_{}[X]E_{Y}[Z]"),
        (r"\newcommand*\a{1}\renewcommand{\a}{2}\providecommand{\a}{3}\providecommand\b{4}$\a\b$", "24"),
        (r"\def\f(#1,#2){#2/#1}\def\g#1#2{#2#1} $\f(a,{b,c}) \g xy$", "b,c/ayx"),
        (r"\def\a{1}\let\b=\a\edef\c{\a}\def\a{2}$\a\b\c$", "211"),
        (r"\let\t\phi \let\phi\varphi \let\varphi\t $\phi+\varphi$", r"\varphi+\phi"),
        (r"\let\old\log \renewcommand\log{\old_2} $\log x$", r"\log_2x"),
        (r"\DeclareMathOperator*{\V}{Var}$\V(X)$", r"\operatorname{Var}(X)"),
        (r"\DeclarePairedDelimiter\n{|}{|} $\n*{a}\n[\big]{b}\n c$", r"\left|a\right|\left|b\right|\left|c\right|"),
        (r"\DeclarePairedDelimiterXPP\K[2]{K}(){}{#1\delimsize|#2}$\K{p}{q}$", r"K\left(p|q\right)"),
        (r"\newcommandx\d[3][1=x,3={a,b}]{#1;#2;#3}$\d{y}+\d[u]{v}[w]$", "x;y;a,b+u;v;w"),
        (r"\NewDocumentCommand\p{s o m}{\IfBooleanT{#1}{-}P\IfValueT{#2}{_#2}(#3)}$\p{a}\p*[n]{b}$", "P(a)-P_n(b)"),
        (r"\newcommand\p[1][]{p\ifthenelse{\equal{#1}{}}{}{(#1)}}$\p+\p[x]$", "p+p(x)"),
        (r"\newcommand\p[1]{\ifx\relax#1\relax 0\else #1\fi}$\p{}+\p{ab}+\p\mu$", r"0+ab+\mu"),
        (r"\newcommand\p[1]{\if\relax\detokenize{#1}\relax 0\else #1\fi}$\p{}+\p\mu$", r"0+\mu"),
        (r"\makeatletter\def\a{\@ifstar{1}{2}}\makeatother$\a*+\a$", "1+2"),
        (r"\newcommand\make[1]{\newcommand#1[1]{(##1)}}\make\f $\f x$", "(x)"),
        (r"\def\s{a+b}$\frac\s2+\frac1\s+\sqrt\s$", r"\frac{a+b}2+\frac1{a+b}+\sqrt{a+b}"),
        (r"\def\t{\ensuremath{\theta}\xspace}$\t^2$", r"\theta^2"),
        (r"\def\be{\begin{equation}}\def\ee{\end{equation}}\be a=b \ee", "a=b"),
        (r"\newcommand\eq[2]{\begin{#1}#2\end{#1}}\eq{align}{a=b}", "a=b"),
        (r"\newenvironment{eq}[1]{\[#1=}{\]}\begin{eq}{a}b\end{eq}", "a=b"),
        (r"\NewEnviron{eq}{\begin{align}\BODY\end{align}}\begin{eq}a=b\end{eq}", "a=b"),
        (r"\newenvironment{eq}{\equation}{\endequation}\begin{eq}a=b\end{eq}", "a=b"),
        (r"\def\a{1}\begin{document}{\def\a{2}}\begin{proof}\def\a{3}\end{proof}$\a$\end{document}$b$", "1"),
        (r"\newcommand\indep{\mathpalette\x\perp}\renewcommand\left{\old}$\left(X\indep Y$", r"\left(X\indepY"),
        (r"\begin{numcases}{f=} 1 & a \end{numcases}", r"f=\begin{cases}1&a\end{cases}"),
    ],
)
def test_macros(read, text, expected):
    document = read(text)
    assert (texts(document), document.problems) == ([expected], [])


def test_a_command_does_not_run_into_the_letter_after_it(read):
    assert formulas(read(r"\newcommand\f[1]{\mu#1}$\f{x}$"))[0].tex == r"\mu x"


@pytest.mark.parametrize(
    "hidden",
    [
        r"\begin{verbatim} $no$ } \end{verbatim} \verb|$no| \lstinline{$no} \url{a%b$no}",
        r"\lstnewenvironment{R}{}{} \begin{R} x$no \end{R} \begin{comment}$no$\end{comment}",
        r"\iffalse $no$ \ifx\a\b $no$ \else $p \iff q$ \fi \def\yes{no} \fi",
        r"\newif\ifdraft \draftfalse \ifdraft $no$ \fi \drafttrue \ifdraft \else $no$ \fi",
        r"\newcommand\blind{0} \if1\blind $no$ \fi \if0 $no$ \fi",
        r"\newcommand\todo[1]{} \todo{$no$} \NewEnviron{hide}{} \begin{hide}$no$\end{hide}",
        "% a remark\n<<fit, echo=FALSE>>=\nd$no <- d$x %*% b; {\n@\n",
        r"\Sexpr{round(d$no, {2})} \begin{algorithmic} $i = i + 1$ \end{algorithmic}",
        r"\newenvironment{pic}{\begin{tikzpicture}}{\end{tikzpicture}} \begin{pic} $no$ \end{pic}",
        r"\def\pic{\begin{tikzpicture} $no$ \end{tikzpicture}} \pic",
        r"\documentclass{article}\title{$no$}\begin{document}",
    ],
)
def test_what_is_not_printed_as_mathematics_is_passed_over(read, hidden):
    document = read(hidden + r" $\yes$", "paper.Rnw")
    assert (texts(document), document.problems) == ([r"\yes"], [])


def test_a_macro_that_only_tex_could_decide_is_not_guessed(read):
    first, second = formulas(read(r"\ifpdf\def\a{1}\else\def\a{2}\fi $x=\a$ $\ifnum\day>1 x\else y\fi$"))
    assert "two definitions" in first.problem and r"\ifnum" in second.problem


def test_structure_prose_and_directives(read):
    document = read(
        r"""\documentclass{article}\newtheorem{mylem}[theorem]{Key Lemma}
        % symevidence: given n > 0
        \begin{document}\section*{The \emph{mean}}\label{s}
        \begin{mylem}Let\footnote{or $z$} $x$ be \textbf{na\"ive}~\cite[p.~2]{a}, by \eqref{e}.\end{mylem}
        \begin{itemize}\item \[ a % symevidence: skip
        \] \end{itemize}

        \textbf{Proof.} So.\end{document}"""
    )
    assert [kind for kind, _ in outline(document)] == "section theorem note end end list item end proof".split()
    assert outline(document)[:2] == [("section", "The mean"), ("theorem", "lemma")]
    assert [(p.line, p.text) for p in document.passages if isinstance(p, Directive)] == [
        (2, "given n > 0"),
        (5, "skip"),
    ]
    assert r" be naïve , by \eqref{e}." in [p.text for p in document.passages if isinstance(p, Prose)]


def test_columns_of_mathematics(read):
    document = read(
        r"""\newcolumntype{M}{>{$}c<{$}}\begin{tabular}{@{}p{2cm}*2{M}>{\(}l<{\)}}\toprule
        mean & a & \begin{cases}b & c\\ d\end{cases} & e \\[1ex] \hline \multicolumn{2}{c}{text} & f \\ \bottomrule
        \end{tabular} $g$"""
    )
    assert texts(document) == ["a", r"\begin{cases}b&c\\d\end{cases}", "e", "f", "g"] and not document.problems


@pytest.mark.parametrize(
    "broken, words",
    [
        (r"$\frac{a}{b$", "'{' is never closed"),
        (r"\begin{align} \frac{a}{b \end{align}", "'{' is never closed"),
        (r"\def\f#1{(#1)} \[ \f{a \]", "'{' is never closed"),
        (r"\[ a} \]", "'}' closes nothing"),
        (r"\newcommand{\f}{\frac{a}{b}", "'{' is never closed"),
        (r"\textbf{bold", "'{' is never closed"),
        (r"\section{Title", "'{' is never closed"),
        (r"text}", "'}' closes nothing"),
        (r"$a = b", "never closed"),
        (r"\begin{align} a = b", "never closed"),
        (r"\begin{align} a = b \end{equation}", "never closed"),
        (r"\[\begin{cases} a \]", "never closed"),
        (r"\def\f#1#2{#1} $\f a$", "lacks an argument"),
        (r"\input{nowhere}", "'nowhere' is missing"),
        (r"\input{paper}", "includes itself"),
        (r"\def\a{\a} $\a$ $\a$", r"\a expands without end"),
        (r"\def\a{x\b}\def\b{\a\a} $\a$", r"\a expands without end"),
        (r"\def\a#1{\a{#1#1}} $\a{x}$", r"\a expands without end"),
        (r"\def\a#1{#1#1} \a\a", r"\a expands without end"),
    ],
)
def test_a_problem_has_its_line_and_does_not_stop_the_rest(read, broken, words):
    document = read(f"$x$\n\n{broken}\n\n\\[ y \\]")
    ((_, line, message),), (first, *middle, last) = problems(document), formulas(document)
    assert line == 3 and words in message
    assert (first.tex, first.problem, last.tex, last.problem) == ("x", None, "y", None)
    assert all(formula.problem for formula in middle)


def test_a_document_that_never_begins(read):
    assert "preamble" in read(r"\documentclass{article} $x$").problems[0].message


def test_expansion_is_limited_in_all(read):
    with pytest.raises(InputError, match=r"paper.tex:2: .* too much text"):
        read("\\def\\a{" + "1+" * 4000 + "}\n" + r"\a" * 100)


def test_a_long_argument_is_no_growth(read):
    document = read(r"\newcommand\new[1]{{\color{blue}#1}}\new{" + "1 + 1 and " * 2000 + "$x$}")
    assert (texts(document), document.problems) == (["x"], [])


def test_included_files_and_styles(read):
    others = {
        "mine.sty": r"\newcommand\a{1}\def\@x{$}\ifx\a\undefined\endinput\fi\RequirePackage{mine}\def\b{2} $no$",
        "parts/one.tex": "\n$\\a\\b$ \\input parts/two \\endinput $no$",
        "parts/two.tex": r"\documentclass{subfiles}\begin{document}\[x=\input{parts/value}\]\end{document}",
        "parts/value.tex": "3",
    }
    document = read(r"\usepackage{amsmath, mine}\def\dir{parts}\include{\dir/one} $z$", others=others)
    found = [(os.path.basename(f.file), f.line, f.tex) for f in formulas(document)]
    assert (found, document.problems) == ([("one.tex", 2, "12"), ("two.tex", 1, "x=3"), ("paper.tex", 1, "z")], [])


def test_nothing_outside_the_folder_is_read_unless_it_is_named(read, tmp_path):
    (outside := tmp_path / "outside.tex").write_text("$secret$")
    (tmp_path / "paper").mkdir()
    for link, target in {"link.tex": outside, "link.sty": outside, "up": tmp_path}.items():
        (tmp_path / "paper" / link).symlink_to(target)
    ways = ["../outside", outside, "link", "up/outside"]
    for name, text in {
        "a.tex": "\n".join([*(rf"\input{{{way}}}" for way in ways), r"\usepackage{link}"]),
        "a.qmd": "\n\n".join(f"{{{{< include {str(way).removesuffix('.tex')}.tex >}}}}" for way in [*ways, "link"]),
    }.items():
        document = read(text, name)
        assert not formulas(document) and ["outside" in p.message for p in document.problems] == [True] * 5
    assert texts(read(r"\input{../outside}", named=[outside])) == ["secret"]


def test_inclusion_is_limited(read):
    chain = {f"{n}.tex": rf"\input{{{n + 1}}}" for n in range(30)}
    assert "20 deep" in read(r"\input{0}", others=chain).problems[0].message
    tree = {f"{n}.tex": rf"\input{{{n + 1}}}" * 9 for n in range(9)} | {"9.tex": ""}
    assert "1,000 files" in read(r"\input{0}", others=tree).problems[0].message


MARKDOWN = r"""---
title: "The mean"
header-includes:
  - \newcommand{\E}{\mathrm{E}}
output:
  pdf_document:
    includes:
      in_header: defs.tex
---
\newcommand{\V}{%
  V}

**Lemma 2:** It costs $5 or $6, and d$x or d$y is `code $no$`. Let $\def\m{\mu} \m > 0$ and $ f'\'\_X = `r d$x` $, so $$
\E\m
=
- \V
+ \W
$$ {#eq-mean}

```{r}
d$no <- d$x
```

    indented$no <- $x

<!-- $no$ --> <!-- symevidence: given
a > 0 -->

> 1. \(c\) and
>    $$ d
>    = e $$

\begin{align}
g (\#eq:g)
\end{align}

::: {#thm-last}
$$\begin{align*} h \end{align*}$$
:::

```math
i
```

| law | mean |
|---|---|
| $|j|$ | $`k`$ |
"""


def test_markdown(read):
    document = read(MARKDOWN, "notes.Rmd", {"defs.tex": r"\def\W{W}"})
    assert [(f.line, f.tex.replace(" ", ""), f.is_display, f.label) for f in formulas(document)] == [
        (13, r"\mu>0", False, None),
        (13, r"f''_X=\computed", False, None),
        (13, r"\mathrm{E}\mu=-V+W", True, "eq-mean"),
        (29, "c", False, None),
        (30, "d=e", True, None),
        (33, "g", True, "eq:g"),
        (38, "h", True, None),
        (42, "i", True, None),
        (47, "|j|", False, None),
        (47, "k", False, None),
    ]
    mean = formulas(document)[2]
    assert [mean.line_at(mean.tex.index(letter)) for letter in "EVW"] == [14, 16, 17]
    assert outline(document)[:7] == [
        ("section", "The mean"),
        ("theorem", "lemma"),
        ("list", "enumerate"),
        ("item", ""),
        ("end", "list"),
        ("theorem", "theorem"),
        ("end", "theorem"),
    ]
    assert [(p.line, p.text) for p in document.passages if isinstance(p, Directive)] == [(26, "given a > 0")]
    assert not document.problems


def test_two_dollars_within_a_sentence_of_a_jekyll_page(read):
    document = read("Let $$x$$ have $$x > 0$$. Then\n\n$$x = y$$\n", "a.md")
    assert [formula.is_display for formula in formulas(document)] == [False, False, True]
    assert formulas(read("Then $$x = y$$ holds.", "a.md"))[0].is_display


@pytest.mark.parametrize("broken", ["$$ a = b", r"$$\frac{a}{b$$", r"\begin{align} a", "{{< include none.qmd >}}"])
def test_a_problem_in_markdown(read, broken):
    document = read(f"$x$\n\n{broken}\n\nAnd then we have\n\n$$\ny\n\n+ z\n$$\n", "a.qmd")
    assert [line for _, line, _ in problems(document)] == [3]
    assert [formula.tex for formula in formulas(document) if not formula.problem] == ["x", "y + z"]


def test_a_notebook_gives_the_lines_of_its_file(read):
    cells = [
        {"cell_type": "markdown", "source": "$\\newcommand{\\m}{\\mu}$"},
        {"cell_type": "code", "source": ["'$no$'"], "outputs": [{"data": {"text/latex": ["$no$"]}}]},
        {"source": ["So\n", "$$\\m\n", "= b$$"], "cell_type": "markdown"},
    ]
    document = read(text := json.dumps({"cells": cells}, indent=1), "a.ipynb")
    (formula,) = formulas(document)
    line = formula.line_at(formula.tex.index("b"))
    assert formula.tex == r"\mu = b" and "= b" in text.splitlines()[line - 1] and document.cells[line] == 3


@pytest.mark.parametrize("encoding, ending", [("utf-8-sig", "\r\n"), ("utf-16", "\n"), ("cp1252", "\r")])
def test_encodings_and_line_ends(read, encoding, ending):
    text = "---\ntitle:\xa0Café\n---\n\n$x$".replace("\n", ending).encode(encoding)
    document = read(text, "a.md")
    assert outline(document) == [("section", "Café")] and formulas(document)[0].line == 5


@pytest.mark.parametrize(
    "name, content, words",
    [
        ("a.pdf", "%PDF", "Name the source"),
        ("a.tex", b"$x$\0\0\0", "not text"),
        ("a.ipynb", '{\n"cells": [', "a.ipynb:2: This is not a notebook"),
        ("a.ipynb", "[" * 5000, "no list of cells"),
        ("a.ipynb", '{"cells": [{"cell_type": "markdown", "source": [1]}]}', "cell 1 is not text"),
    ],
)
def test_files_that_cannot_be_read(read, name, content, words):
    with pytest.raises(InputError, match=words):
        read(content, name)


PIECES = (
    r"$ $$ { } [ ] # #1 & \\ % \[ \] \( \) \a \b a 1 * = \def \let \newcommand \newenvironment \iffalse \ifx \else \fi "
    r"\begin \end \begin{align} \end{align} \begin{tabular} \end{tabular} \input \frac \text \ensuremath \footnote "
    r"\begin{numcases} \NewDocumentCommand \newcommandx \DeclarePairedDelimiter \item \section \verb ` ``` "
    "<!-- --> ::: -"
).split() + ["\n", "\n\n", " "]


@given(pieces=st.lists(st.sampled_from(PIECES), max_size=25), suffix=st.sampled_from([".tex", ".md"]))
def test_any_text_is_read_to_its_end(tmp_path_factory, pieces, suffix):
    (path := tmp_path_factory.getbasetemp() / f"any{suffix}").write_text(text := "".join(pieces))
    assert all(1 <= passage.line <= text.count("\n") + 1 for passage in passages(path).passages)
