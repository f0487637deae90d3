"""Verdicts on short texts. Each slip was checked by working it out, and stands beside its corrected text."""

import pytest

from symevidence import prove
from symevidence.documents.finding import passages
from symevidence.papers.steps import judged, read, reconciled


@pytest.fixture
def drafts(tmp_path):
    def drafted(text, given=()):
        (path := tmp_path / "paper.md").write_text(text, encoding="utf-8")
        return read(passages(path), given)

    return drafted


@pytest.fixture
def steps(drafts):
    return lambda text, given=(): reconciled([judged(draft, 20) for draft in drafts(text, given)])


def verdicts(found):
    return [step.verdict for step in found]


# A text, what belongs in its gap, and a slip.
SLIPS = {
    "a chain": (r"$$ v = (a + b)^2 - (a - b)^2 = @ ab $$", "4", "2"),
    "an identity by itself": (r"Expanding, $$ (x - m)^2 = x^2 @ 2mx + m^2. $$", "-", "+"),
    "a function by its pattern": (
        r"Write $$ r_c(a, b) = c (a - b). $$ Then $$ r_2(x, y) + r_3(y, x) = y @ x. $$",
        "-",
        "+",
    ),
    "a law with keywords": (
        r"Let $X \sim \mathrm{Gamma}(\mathrm{shape} = a, \mathrm{scale} = b)$. Then $$ \mathrm{E}[X] = @ a b. $$",
        "",
        "2",
    ),
    "a declared law": (r"Let $X \sim \mathrm{Bin}(n, p)$. Then $$ \mathrm{Var}(X) = np(1 @ p). $$", "-", "+"),
    "a derivative": (r"$$ \ell(p) = k \log p - p $$ so $$ \ell'(p) = k/p @ 1 $$", "-", "+"),
    "a mean of data": (r"$$ S = \sum_{i=1}^n (x_i - \bar x)^2 = \sum_{i=1}^n x_i^2 - n \bar{x}^@ $$", "2", "3"),
    "a definition that follows": (r"$$ v = (r + s)^2 = 1 @ 4 r^2 + 4 r $$ where $s = 1 + r$.", "+", "-"),
    "a density": (r"$$ \mathcal{N}(x; 0, \sigma^2) = \frac{e^{-x^2/(@\sigma^2)}}{\sqrt{2\pi}\,\sigma} $$", "2", ""),
    "an antiderivative": (r"$$ \int x e^{x} \, dx = (x @ 1) e^x + c $$", "-", "+"),
    "a solution": (r"Solving $$ k/p - (n - k)/(1 - p) = 0 $$ gives $$ p = \frac{k}{@}. $$", "n", "2n"),
    "a theorem and its proof": (
        "**Theorem:** $$ Q(t) = \\frac{t}{1 @ t} $$\n\n**Proof:** $$ Q(t) = 1 - \\frac{1}{1 + t} $$",
        "+",
        "-",
    ),
    "a link function": (r"With $\operatorname{logit} p = t$, $$ v = \frac{p}{1 - p} = e^{@t} $$", "", "-"),
    "a bound": (r"For all $x > 0$, $$ x + 1/x \ge @ $$", "2", "3"),
    "sums with no limits": (r"$$ S = \sum_i (x_i - y_i)^2 = \sum_i (x_i^2 + y_i^2) @ 2 \sum_i x_i y_i $$", "-", "+"),
    "after a rounded value": (
        r"As $\log 2 = 0.693$, $\log(2)/t = 0.693/t$. $$ \frac{d}{dt} \log(1 + t) = \frac{1}{1 @ t} $$",
        "+",
        "-",
    ),
    "any random variable": (r"$$ \mathrm{Var}(aX + b) = a^@ \mathrm{Var}(X) $$", "2", "1"),
}


@pytest.mark.parametrize("kind", SLIPS)
def test_a_slip_gets_one_alarm_and_its_correction_a_proof(steps, kind):
    text, right, wrong = SLIPS[kind]
    assert set(verdicts(steps(text.replace("@", right)))) - {"definition"} == {"proved"}
    (alarm,) = (step for step in steps(text.replace("@", wrong)) if step.verdict == "refuted")
    assert prove(alarm.claim, alarm.given).verdict == "refuted"


# Each is false as a plain identity, and right as its author means it.
MEANT = {
    "an equation to be solved": r"$$ (b - 1) x = (a - 1)(1 - x) $$",
    "two curves": r"They cross where $$ y = x^2 + 1 = 3x - 1 $$",
    "a bound in some range": r"For every $n$ in our range, $$ T = 1/n + 4/n^2 \le 2/n $$",
    "a normal approximation": r"Let $X \sim \mathrm{Bin}(n, p)$, so $$ X \sim N(np, np(1-p)) $$",
    "a recalled density": (
        r"Let $X \sim \mathrm{Gam}(a, 1)$. The exponential distribution has $$ f_X(x) = a e^{-ax} $$"
    ),
    "a null hypothesis": r"$$ H_0: \mu_1 - \mu_2 = 0 $$",
    "a tie in words": r"With $q$ the chance of failure, $$ v = p - p^2 = pq $$",
    "a tie in a formula": r"As $a^2 + b^2 = 1$, $$ v = a^4 - b^4 = a^2 - b^2 $$",
    "shares": r"$$ G = \sum_{i=1}^k p_i (1 - p_i) = 1 - \sum_{i=1}^k p_i^2 $$",
    "a total": r"$$ d = \sum_{i=1}^k (n_i - 1) = n - k $$",
    "binary data": r"$$ N = \sum_{i=1}^n z_i^2 = \sum_{i=1}^n z_i $$",
    "a dropped constant": r"$$ \ell(b) = a \log b - \log\Gamma(a) - b = a \log b - b $$",
    "an approximation": r"For large $n$, $$ v = \frac{s}{n - 1} = \frac{s}{n} $$",
    "a rounded value": r"$$ r = \sqrt{2}/4 = 0.354 $$",
    "a missing condition": r"$$ d = |x - m| + m = x - m + m $$",
    "matrices": r"$$ (I - H)^2 = I - H $$ where $H = X (X'X)^{-1} X'$.",
    "a new meaning": r"$$ B(t) = t^2 $$ Under another prior, $$ B(t) = t^3 $$",
    "a fallacy": r"It is wrong to write $$ v = (a + b)^2 = a^2 + b^2 $$",
    "another convention": r"Let $X \sim \mathrm{Geom}(p)$. Then $$ \mathrm{E}(X) = 1/p. $$",
    "complex numbers": r"$$ z = (it)^2 = -t^2 $$",
    "an integer part": r"$$ v = \lfloor 5/2 \rfloor = [5/2] $$",
    "a group that is not printed": r"$$ v = 2\textcolor{red}{x + y} = 2x + y $$",
    "two forms of a letter": r"$$ v = \epsilon^2 \epsilon = \varepsilon^3 $$",
    "a point for thousands": r"$$ 10 \times 100 = 1.000 $$",
    "the end of a support": r"$$ \mathrm{Beta}(1; 2, 1) = 2 $$",
    "a mixed number": r"$$ x = 2\frac12 = 5/2 $$",
}


@pytest.mark.parametrize("kind", MEANT)
def test_no_false_alarm(steps, kind):
    assert not {"refuted", "undefined"} & set(verdicts(steps(MEANT[kind])))


@pytest.mark.parametrize(
    "text",
    [
        r"$$ g(a + b) = g(a) + g(b) $$",
        r"$$ \operatorname*{arg\,min}_{\theta} (x - 3)^2 = 5 $$",
        r"$$ \mathbf{A}\mathbf{B} = \mathbf{B}\mathbf{A} $$",
        r"$$ AB = BA $$",
        r"$$ v = \sqrt{x^2} = x $$",
        r"$$ p(\theta \mid y) \propto \theta^2 $$",
        r"$$ \mathrm{E}(XY) = \mathrm{E}(X) \mathrm{E}(Y) $$",
        r"Let $X \sim N(0, 1)$ and $Y \sim N(0, 1)$. Then $$ \mathrm{E}(XY) = 0 $$",
        r"$$ v = E_\theta[(XY)^2] = E_\theta[XY^2] $$",
        r"$$ v = 2 p(x, y) = 2 p(xy) $$",
        r"Let $r$ be a function. $$ v = r(t + u) - r(t - u) = r(u + u) $$",
        r"Let $x > y$. Then $$ x > y $$",
        r"Let $X, Y \sim N(0, 1)$, which need not be independent. $$ \mathrm{E}(XY) = 0 $$",
        r"$$ \sigma(a - b) = -\sigma(b - a) $$",
        r"Let $\eta$ be the logit link. $$ \eta(a - b) = -\eta(b - a) $$",
        r"Let $X, Y \sim N(0, 1)$ have correlation $r$, and $U$ be independent. $$ \mathrm{E}(XY) = 0 $$",
        r"Let $X, Y \sim N(0, 1)$ with $\mathrm{Cov}(X, Y) = r$, and $U$ be independent. $$ \mathrm{E}(XY) = 0 $$",
    ],
)
def test_no_proof_of_a_misreading(steps, text):
    assert "proved" not in verdicts(steps(text))


@pytest.mark.parametrize(
    ("remark", "product", "follows"),
    [
        ("They are independent.", "XYZ", True),
        ("$X$ is independent of $Y$ and $Z$.", "XY", True),
        ("Each is independent of the others.", "XY", True),
        ("They are pairwise independent.", "XY", True),
        ("They are pairwise independent.", "XYZ", False),
        ("$X$ and $Z$ are independent, and $Y$ and $Z$ are independent.", "XY", False),
        ("$Z$ is independent of $X$ and $Y$.", "XY", False),
        ("Let $Z$ be independent of the others.", "XY", False),
        ("$X$ and $Y$ are independent given $Z$.", "XY", False),
        ("The constant $c$ is independent of $n$.", "XY", False),
        ("The result is independent of the prior.", "XY", False),
        ("Here $t$ is the independent variable.", "XY", False),
        ("They are independent. We now drop the independence.", "XY", False),
        ("They are asymptotically independent.", "XY", False),
        ("We test whether they are independent.", "XY", False),
        ("If they are independent, all is well.", "XY", False),
        ("\n\n**Theorem:** They are independent.\n\n**Theorem:** Let $c > 0$.", "XY", False),
        ("\n\n**Theorem:** If they are independent, all is well.\n\n**Proof:** Let $c > 0$.", "XY", True),
    ],
)
def test_independence_reaches_only_the_variables_of_which_it_is_said(steps, remark, product, follows):
    last = steps(rf"Let $X, Y, Z \sim N(0, 1)$. {remark} Then $$ \mathrm{{E}}[{product}] = 0 $$")[-1]
    assert last.verdict != "refuted" and (last.verdict == "proved") == follows


@pytest.mark.parametrize(
    ("sample", "follows"),
    [
        (r"$X_i \overset{\text{i.i.d.}}{\sim} N(0, 1)$", True),
        (r"$X_1, \dots, X_n \stackrel{ind}{\sim} N(0, 1)$", True),
        (r"$X_i \sim N(0, 1)$, and let $U \sim N(0, 1)$ be independent of $X_i$", False),
    ],
)
def test_a_sample_is_independent_if_that_is_said_of_it(steps, sample, follows):
    last = steps(rf"Let {sample}. Then $$ \mathrm{{Var}}(\sum_{{i=1}}^n X_i) = n $$")[-1]
    assert (last.verdict == "proved") == follows


def test_one_wrong_side_gets_one_report(steps):
    assert verdicts(steps(r"$$ v = x(x + 1) = x^2 - x = x^2 + x $$")) == ["definition", "refuted", "unknown"]


def test_a_reason_names_its_cause(steps):
    assert "rounding" in steps(r"$$ \log 2 = 0.693 $$")[0].reason
    assert "fails at" in steps(r"$$ v = \sum_{i=1}^2 (i + c) = \sum_{i=1}^2 i + c $$")[-1].reason


def test_a_scalar_is_not_transposed(steps):
    assert steps(r"$$ v = t^T t = t^{T+1} $$")[-1].verdict == "proved"


def test_a_document_keeps_to_one_convention(steps):
    text = r"Let $X \sim \mathrm{Gam}(a, b)$. $$ \mathrm{E}(X) = ab $$ $$ \mathrm{E}(X^2) = a(a+1)b^2 $$"
    assert verdicts(steps(text)) == ["proved", "proved"]
    assert verdicts(steps(text + r" $$ \mathrm{Var}(X) = a/b^2 $$")) == ["proved", "proved", "refuted"]


def test_comments_steer_the_reading(steps):
    root = "\n\n$$ v = \\sqrt{x^2} = x $$"
    assert steps("<!-- symevidence: given x > 0 -->" + root)[1].verdict == "proved"
    assert steps(root, given=["x > 0"])[1].verdict == "proved"
    assert verdicts(steps("<!-- symevidence: skip -->" + root)) == ["unread", "unread"]
    assert verdicts(steps("<!-- symevidence: let h(u) = u**2 -->\n\n$$ v = h(2x) = 4 h(x) $$"))[1] == "proved"
    assert "`skip`" in steps("<!-- symevidence: assume x -->" + root)[0].reason


def test_an_unreadable_formula_does_not_stop_the_rest(steps):
    text = "$$ 2 = " + "(" * 2000 + "x $$\n\n$$ 2x = \\strange{x} $$\n\n$$ x + x = 2x $$"
    assert [(step.line, step.verdict) for step in steps(text)] == [(1, "unread"), (3, "unread"), (5, "proved")]


def test_a_key_follows_the_reading_and_not_the_line(drafts):
    def key(text):
        return drafts(text + "\n\n$$ v = s^2 = (1 + r)^2 $$")[-1].key

    assert key("Let $s = 1 + r$.") == key("\n\nWords.\n\nLet $s = 1 + r$.") != key("Let $s = 1 - r$.")


@pytest.mark.parametrize(
    ("lead", "formula", "is_proved"),
    [
        (r"For every real $x \neq 0$,", r"\log(x^2) = 2 \log x", False),
        (r"For all $x \neq 0$,", r"\log(x^2) = 2 \log x", False),
        ("For all $x > 0$,", r"\log(x^2) = 2 \log x", True),
        ("We have", r"\log(x^2) = 2 \log x", True),
        (r"For all $a \in \mathbb{R}$,", r"\int_0^\infty e^{-ax} \, dx = 1/a", False),
    ],
)
def test_a_stated_range_is_not_narrowed(steps, lead, formula, is_proved):
    step = steps(f"{lead} $$ {formula}. $$")[-1]
    assert (step.verdict == "proved") == is_proved and ("it holds if" in step.reason) != is_proved
