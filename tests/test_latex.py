import re
import shutil
import subprocess
from fractions import Fraction

import pytest
from conftest import assert_refused, run
from hypothesis import assume, given, settings
from test_syntax import POINT, arithmetic, exactly, statistical_claims

import symevidence as se
from symevidence.render.hypotheses import Hypotheses
from symevidence.render.prose import Prose
from symevidence.render.tex import TexPrinter
from symevidence.render.unicode import pretty
from symevidence.syntax.parser import parse

pytestmark = pytest.mark.xdist_group("catalogue")
needs_tex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
HOSTILE = r"a_b % & # $ \ { } ~ ^ é ß κ 中 \input{x} [1] <b>"


def compiled(folder, source):
    """The log, after checking it for errors, overfull lines and undefined references."""
    (folder / "out.tex").write_text(source, encoding="ascii")
    for _ in range(2):
        done = subprocess.run(["pdflatex", "-interaction=nonstopmode", "out.tex"], cwd=folder, capture_output=True)
    log = (folder / "out.log").read_text(errors="replace")
    assert done.returncode == 0 and not re.findall(r"^!.*|Overfull.*|.*undefined.*|.*multiply.*", log, re.MULTILINE)
    return log


def as_python(tex):
    """Read LaTeX as a person does: a fraction is one factor, and factors side by side bind before a slash."""
    tex = re.sub(r"\\left|\\right|\\,", "", tex).replace(r"\cdot", "*").replace(r"\frac", "frac").replace("}{", ",")
    tex = re.sub(r"\d+", r"F(\g<0>)", tex.replace("^", "**").replace("{", "(").replace("}", ")"))
    return re.sub(r"(?<=[xyz)])\s*(?=[xyzFf(])", "*", tex)


@given(arithmetic)
def test_printed_formulas_keep_their_value(term):
    assume(exactly(term) is not None)
    names = POINT | {"F": Fraction, "frac": lambda a, b: a / b}
    for tex in (TexPrinter()(term), TexPrinter().inline(term)):
        assert eval(as_python(tex), names) == exactly(term), tex
    plain = re.sub("[⁻⁰¹²³]+", lambda raised: "**" + raised[0].translate(str.maketrans("⁻⁰¹²³", "-0123")), pretty(term))
    assert exactly(parse(plain)) == exactly(term), plain


@pytest.mark.parametrize(
    ("text", "tex"),
    [
        ("xbar - mu0*tau0**2", r"\bar{x} - \mu_{0} \tau_{0}^{2}"),
        ("b + a + -c", "b + a - c"),
        ("1*x*2", "2 x"),
        ("(a**b)**c", "(a^{b})^{c}"),
        ("exp(x)**2", "(e^{x})^{2}"),
        ("log(x)**2", r"(\log x)^{2}"),
        ("a/(b/c)", r"\frac{a}{b/c}"),
        ("x**(a/(2*b))", "x^{a/(2 b)}"),
        ("x**((a/2)*b)", "x^{(a/2) b}"),
        ("factorial(n + 1)", "(n + 1)!"),
        ("Sum(k + 1, (k, 1, n))*y", r"\left(\sum_{k = 1}^{n} (k + 1)\right) y"),
        ("P(~A & (B + C) | D)", r"P(A^{c} \cap (B \cup C) \mid D)"),
        ("(a < b or c < d) and e < f", r"(a < b \text{ or } c < d) \text{ and } e < f"),
    ],
)
def test_spelling(text, tex):
    assert TexPrinter()(parse(text)) == tex


NOTATION = [
    ("E(X | Y)", r"\mathrm{E}[X \mid Y]", "E[X | Y]"),
    ("a*E(X)**2", r"a \, (\mathrm{E}[X])^{2}", "a·(E[X])²"),
    ("2*Cov(X, Y | Z > 0)", r"2 \, \mathrm{Cov}(X, Y \mid Z > 0)", "2·Cov(X, Y | Z > 0)"),
    ("P(X >= 3 | N == n, Y)", r"\Pr(X \ge 3 \mid N = n, Y)", "Pr(X ≥ 3 | N = n, Y)"),
    ("pdf(theta | K == k, t)", r"f_{\theta \mid K = k}(t)", "f_{θ | K = k}(t)"),
    ("cdf(X, t) - entropy(X)", r"F_{X}(t) - \mathrm{H}(X)", "F_X(t) − H(X)"),
    ("KL(X | X > 0, Y)", r"\mathrm{KL}((X \mid X > 0) \,\|\, Y)", "KL((X | X > 0) ‖ Y)"),
    ("E(X/2 | Y)", r"\mathrm{E}\left[\frac{X}{2} \;\middle|\; Y\right]", "E[X/2 | Y]"),
    ("Indicator(x > 0)", r"\mathbf{1}\{x > 0\}", "𝟙{x > 0}"),
    (
        "X[i] ~ Exponential(scale=b)",
        r"X_{i} \sim \mathrm{Exponential}(\mathrm{scale} = b)",
        "X[i] ~ Exponential(scale = b)",
    ),
    ("Derivative(sin(x), x, 2)", r"\frac{d^{2}}{dx^{2}} \sin(x)", "d²/dx² sin(x)"),
]


@pytest.mark.parametrize(("text", "tex", "plain"), NOTATION, ids=[row[0] for row in NOTATION])
def test_statistical_notation(text, tex, plain):
    assert (TexPrinter()(parse(text)), pretty(parse(text))) == (tex, plain)


@pytest.mark.parametrize(
    ("given", "pattern"),
    [
        ("random(X, Y); E(X) == 0", r"Let X and Y be random variables with finite moments\. Suppose that .* = 0\. "),
        ("X ~ Poisson(rate=a); Y ~ Poisson(rate=b)", r"Let X \\sim .* and Y \\sim .* be independent\. "),
        ("X[i] ~ Poisson(rate=a)", r"Let X_\{i\} \\overset\{\\mathrm\{iid\}\}.*a\)\. "),
        ("X[i] ~ Poisson(rate=a[i])", r"Let X_\{i\} \\overset\{\\mathrm\{ind\}\}.*\)\. "),
        ("L ~ ChiSquared(df=3); X[i] ~ Poisson(rate=L)", r"Let L .* and X_\{i\} \\mid L .*iid.*L\)\. "),
        ("L ~ ChiSquared(df=3); M == 2*L; X ~ Poisson(rate=M)", r"Let L .* and X \\mid L .*M\)\. Suppose.*"),
    ],
)
def test_hypotheses_say_what_a_declaration_implies(given, pattern):
    pieces = Hypotheses(Prose(TexPrinter()), list(map(parse, given.split(";")))).sentences()
    assert re.fullmatch(pattern, "".join(getattr(piece, "tex", piece) for piece in pieces))


@needs_tex
def test_any_statistical_notation_compiles(tmp_path):
    formulas = {}

    @given(statistical_claims)
    @settings(max_examples=60)
    def collect(term):
        assert formulas.setdefault(TexPrinter()(term), pretty(term)) == pretty(term)

    collect()
    boxes = "\n".join(rf"\setbox0=\hbox{{${tex}$}}" for tex in formulas)
    compiled(tmp_path, rf"\documentclass{{article}}\usepackage{{amsmath}}\begin{{document}}x{boxes}\end{{document}}")


def test_what_would_look_alike_does_not():
    assert TexPrinter()(parse("e*exp(x)")) == r"e \exp(x)"
    assert pretty(parse("loggamma(x)**2")) == "(log Γ(x))²"
    assert "…" not in pretty(parse("integer(i) and 1/2 <= i <= 3"))


def test_an_authors_symbol_keeps_its_brackets():
    assert TexPrinter({"ss": "s^2", "d": "a - b"})(parse("ss**2*d")) == r"(s^2)^{2} \, (a - b)"


@needs_tex
def test_the_catalogue_compiles_and_fits(catalogue, tmp_path):
    source = se.latex(*catalogue.values())
    assert source.count("We take the Lebesgue differentiation theorem as known") == 2
    assert "symevidence: scaled" not in compiled(tmp_path, source)
    assert (source.count(r"\begin{theorem}"), source.count(r"\begin{symerratum}")) == (len(catalogue) - 5, 5)
    assert not re.search(r"\+ -|(?<!\d)1 \\cdot|\\mathit", source)


@needs_tex
def test_fragments_and_macros_compile_in_a_bare_document(catalogue, tmp_path):
    macros = se.latex(*catalogue.values(), style="macros")
    uses = " ".join(rf"\setbox0=\hbox{{{name}}}" for name in re.findall(r"newcommand\{(\\\w+)\}", macros))
    fragment = se.latex(catalogue["normal-gamma.rb"], catalogue["rb.any-transform"], style="fragment", detail="steps")
    assert r"\symNormalGammaRb}" in uses and r"\label{sym:normal-gamma.rb}" in fragment
    compiled(
        tmp_path,
        rf"\documentclass{{article}}\usepackage{{amsmath,graphicx}}{macros}\begin{{document}}{uses}{fragment}\end{{document}}",
    )


@needs_tex
def test_a_model_without_names_gets_a_where_list(tmp_path):
    priors = {"t": "Gamma(shape=alpha0, rate=beta0)", "mu": "Normal(mean=mu0, variance=tau0**2/t)"}
    model = se.Model(
        "t**(n/2)*exp(-t*(ss + n*(xbar - mu)**2)/2)",
        "mu",
        priors,
        ["n > 0", "ss >= 0", "tau0 > 0", "alpha0 > 0", "beta0 > 0"],
    )
    source = se.latex(model)
    assert "symevidence: scaled" not in compiled(tmp_path, source) and "u_{1} =" in source


@needs_tex
def test_users_text_stays_text_and_a_false_claim_is_no_theorem(tmp_path):
    @se.result("my_id#1%", source=HOSTILE, title=HOSTILE)
    def false(d):
        return d.have("größe_max + κ == 1", HOSTILE)

    (report,) = se.verify(false)
    source = se.latex(report)
    compiled(tmp_path, source)
    assert r"\begin{theorem}" not in source and r"\begin{proof}" not in source and r"\input{x}" not in source
    assert "<b>" not in report._repr_markdown_() and "Theorem" not in report._repr_markdown_()


@pytest.mark.parametrize(
    ("title", "tex"),
    [
        (r"Of $\theta_0 \le x^2$", r"Of $\theta_0 \le x^2$"),
        ("From $5 to $10", r"From \$5 to \$10"),
        (r"Of $\input{x}$", r"\$"),
        (r"Of $x^$", r"\$"),
        (r"Of $x}$", r"\$"),
        (r"Of $x % y$", r"\$"),
    ],
)
def test_only_plain_mathematics_in_a_title_is_typeset(title, tex):
    @se.result("mine", title=title)
    def mine(d):
        return d.have("1 + 1 == 2")

    assert tex in re.search(r"\\emph\{(Of|From).*", se.latex(mine, detail="none"))[0]


def test_things_display_as_mathematics(catalogue):
    things = (
        catalogue["normal-gamma.bf"],
        se.load_model("beta-binomial"),
        se.evaluate("gamma-poisson", n=1, total=1, alpha0=1, beta0=1, rate=1),
    )
    assert all("$" in thing._repr_markdown_() for thing in things)
    assert "√k·(b/(Q + β₀))^a" in repr(things[0])


def test_a_verdict_displays_with_its_claim():
    outcome = se.prove("E(X) == 1/r", "X ~ Poisson(rate=r)")
    assert r"\mathrm{E}[X] = 1/r$" in outcome._repr_markdown_() and "**Refuted** at $r = " in outcome._repr_markdown_()
    assert "X ~ Poisson(rate = r)" in repr(outcome)


def test_output_is_repeatable_and_a_failed_run_leaves_it_alone(tmp_path):
    assert run("latex", "odds.bayes-theorem", "-o", tmp_path / "out.tex").returncode == 0
    assert_refused(run("latex", "benfrod", "-o", tmp_path / "out.tex"), "'benford'")
    assert (tmp_path / "out.tex").read_text() == run("latex", "odds.bayes-theorem").stdout
    assert [path.name for path in tmp_path.iterdir()] == ["out.tex"]
