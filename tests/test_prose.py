"""What a paper's words say of its symbols. The truth of each last step was worked out from the whole text."""

import pytest

from symevidence.documents.finding import passages
from symevidence.papers.steps import judged, read, reconciled

NORMAL = r"Let $X \sim N(0, 1)$"
POSITIVE = r"Let $x > 0$. Then $$ |x| = x. $$"
PLAIN_GAMMA = r"Let $X \sim \mathrm{Gamma}(a, b)$,"
GAMMA = PLAIN_GAMMA + " with shape $a$ and"


@pytest.fixture
def verdict(tmp_path):
    def of_the_last_step(text):
        (path := tmp_path / "paper.md").write_text(text, encoding="utf-8")
        return reconciled([judged(draft, 20) for draft in read(passages(path), ())])[-1].verdict

    return of_the_last_step


@pytest.mark.parametrize(
    "text",
    [
        POSITIVE + r" For any real number $x$, $$ |x|^3 = x^3 $$",
        POSITIVE + r" Now let $x \in \mathbb{R}$. Then $$ |x|^3 = x^3 $$",
        POSITIVE + r" Without this assumption, $$ |x|^3 = x^3 $$",
        r"Let $x > 1$. Then $$ \log x > 0. $$ For all $x \ge 0$, $$ x^2 \ge x $$",
        r"We do not assume $x > 0$. Still, $$ |x| = x $$",
        r"Earlier authors assumed $a > 1$. Then $$ |a - 1| = a - 1 $$",
        r"Let $a$ be negative. Then $$ \int_0^\infty e^{-ax} \, dx = 1/a $$",
        r"Let $\tau \in (-1, 1)$. Then $$ \sqrt{\tau^2} = \tau $$",
        r"Let $z \in \mathbb{C}$. Then $$ |z|^2 = z^2 $$",
        r"Let $f(x) = x^2$. Then $$ f'(x) = 2x. $$ Now let $f$ be any smooth function. Then $$ f(2x) = 4 f(x) $$",
        r"We test whether $\mu = 0$. Let $X \sim N(\mu, 1)$. Then $$ \mathrm{E}[X^2] = 1 $$",
        NORMAL + r". Then $$ \mathrm{E}[X] = 0. $$ Now let $X$ be exponential. Then $$ \mathrm{E}[X^3] = 0 $$",
        NORMAL + r", restricted to positive values. Then $$ \mathrm{E}[X] = 0 $$",
        NORMAL + r" under the null. Under the alternative, $$ \mathrm{E}[X] = 0 $$",
        NORMAL + r". Then $$ \mathrm{E}[X] = 0. $$ We now drop the normality assumption. $$ \mathrm{E}[X^4] = 3 $$",
        NORMAL + r". Then $$ \mathrm{E}[X] = 0. $$ Whatever the distribution, $$ \mathrm{E}[X^4] = 3 $$",
        GAMMA + r" scale $b$. Then $$ \mathrm{E}(X) = a/b $$",
        PLAIN_GAMMA + r" where $a$ and $b$ are the shape and the scale. Then $$ \mathrm{E}(X) = a/b $$",
        PLAIN_GAMMA + r" with shape and rate parameters $a$ and $b$. Then $$ \mathrm{E}(X) = ab $$",
        PLAIN_GAMMA + r" with shape and scale parameters $a, b > 0$. Then $$ \mathrm{E}(X) = a/b $$",
        PLAIN_GAMMA + r" in the shape-scale form. Then $$ \mathrm{E}(X) = a/b $$",
        r"Let $X \sim \mathrm{Exp}(2)$, with mean 2. Then $$ \mathrm{Var}(X) = 1/4 $$",
        r"$N(m, s)$ has standard deviation $s$. Let $X \sim N(0, 3)$. Then $$ \mathrm{Var}(X) = 3 $$",
        r"Let $X \sim \mathrm{Geom}(p)$ be the number of trials until a success. $$ \mathrm{E}(X) = (1-p)/p $$",
        r"Let $\bar{x}$ be the median. Then $$ \sum_{i=1}^n (x_i - \bar{x}) = 0 $$",
        r"Let $e$ be the error. Then $$ \log(e^2) = 2 $$",
        r"Logarithms are to base 2. Then $$ \frac{d}{dx} \log x = \frac{1}{x} $$",
        "**Theorem:** " + NORMAL + " under the null.\n\n**Proof:** Under the alternative, $$ E[X] = 0 $$",
        "**Proof:** The prior is $X \\sim N(0, 1)$. The posterior mean is $$ E[X] = 0 $$",
        r"Asymptotically, $X \sim N(0, 1)$. The exact fourth moment is $$ \mathrm{E}[X^4] = 3 $$",
        r"Logarithms are to base 2, so we do not use nats. Then $$ \frac{d}{dx} \log x = \frac{1}{x} $$",
        r"Angles are in degrees for simplicity. Then $$ \frac{d}{dx} \sin x = \cos x $$",
        r"Angles are in degrees. Then $$ \frac{d}{dx} \sin x = \cos x $$",
    ],
)
def test_what_the_words_make_false_is_not_proved(verdict, text):
    assert verdict(text) != "proved"


@pytest.mark.parametrize(
    "text",
    [
        NORMAL + r". Then $$ \mathrm{E}[X] = 0. $$ Now let $X$ be geometric with $p = 1/2$. $$ \mathrm{E}[X^2] = 3 $$",
        NORMAL + r", restricted to positive values. Then $$ \mathrm{E}[X] = \sqrt{2/\pi} $$",
        r"Let $X \sim U(0, 1)$. Given that it exceeds one half, $$ \mathrm{E}[X] = 3/4 $$",
        r"The density is zero for $x < 0$. On its support, $$ v = \sqrt{x^2} e^{-x} = x e^{-x} $$",
        r"Suppose $x$ is negative. Then $$ |x| = -x. $$ On the other side, $$ v = \sqrt{x^2} + 1 = x + 1 $$",
        NORMAL + r". Then $$ \mathrm{E}[X] = 0. $$ If instead the mean is one, $$ \mathrm{E}[X^2] = 2 $$",
        r"Let $x < 0$. The sign matters. $$ v = \arctan(1/x) + \arctan(x) = \arctan(x) + \arctan(1/x) = -\pi/2 $$",
        r"As $y$ is either zero or one, $$ v = y^2 + y = 2y $$",
        r"The design is balanced. Hence $$ v = \frac{1}{m} + \frac{1}{n} = \frac{2}{n} $$",
        r"Define $$ s = a + b. $$ Let $s$ denote this sum. Then $$ v = s^2 - a^2 = (a + b)^2 - a^2 $$",
    ],
)
def test_what_the_words_make_true_is_not_refuted(verdict, text):
    assert verdict(text) != "refuted"


@pytest.mark.parametrize(
    "text",
    [
        POSITIVE + r" Now let $x$ be negative. Then $$ \sqrt{x^2} + 1 = 1 - x $$",
        POSITIVE + r" Let $y > x$. Then $$ |x y| = x y $$",
        r"The series converges for $|r| < 1$. Its sum is $$ \sum_{k=0}^\infty r^k = \frac{1}{1 - r} $$",
        r"Without normality little can be said. " + NORMAL + r". Then $$ \mathrm{E}[X^4] = 3 $$",
        PLAIN_GAMMA + r" where $a$ and $b$ are the shape and the scale. Then $$ \mathrm{E}(X) = ab $$",
        GAMMA + r" inverse scale $b$. Then $$ \mathrm{E}(X) = a/b $$",
        r"Let $X \sim N(\mu, 1/\tau)$, with precision $\tau$. Then $$ \mathrm{Var}(X) = 1/\tau $$",
        r"Let $X \sim U(1, 6)$ be the score of a die. Then $$ \mathrm{Var}(X) = 35/12 $$",
        r"Let $e$ be the residual. Then $$ \int_0^\infty e^{-x} \, dx = 1 $$",
        r"Here $\Phi$ is the standard normal distribution function. $$ \Phi(x) + \Phi(-x) = 1 $$",
    ],
)
def test_what_the_words_leave_true_is_proved(verdict, text):
    assert verdict(text) == "proved"


COUNT = r"Let $N \sim \mathrm{Pois}(m)$."
MEAN = r"$$ \mathrm{E}[N] = m $$"
# A text with a gap, words that leave its last step true, and words that make it false.
TURNS = {
    "a contrast": (f"{COUNT} @ Then {MEAN}", "This is the usual model.", "We use a geometric law instead."),
    "a selection": (f"{COUNT} @ Then {MEAN}", "Zeros are common.", "Zeros are discarded."),
    "a description": (f"{COUNT} It is daily. @ Then {MEAN}", "So $N$ is small.", "Below, $N$ is the weekly sum."),
    "a frame": (f"{COUNT} @, {MEAN}", "In particular", "For the busiest of ten days"),
    "an unused quantity": (f"{COUNT} @ Then {MEAN}", "The clerk reports it.", "The clerk adds $c > 0$ to it."),
    "a provisional law": (rf"@, $N \sim \mathrm{{Pois}}(m)$. Traffic has grown. Then {MEAN}", "Today", "Initially"),
    "a range": (r"Let $x > 0$. @ Then $$ |x|^3 = x^3 $$", "It is a length.", "Its sign is unknown in what follows."),
    "a definition": (r"Let $q = 1 - p$. @ Then $$ v = (p + q)^2 = 1 $$", "It is small.", "Let $q$ now denote a rate."),
    "a value": (r"Take $m = n$. @ Then $$ \frac{1}{m} + \frac{1}{n} = \frac{2}{n} $$", "", "One arm is doubled."),
    "a convention": (r"@ Let $X \sim N(0, 4)$. Then $$ \mathrm{Var}(X) = 4 $$", "", "Priors are written as in JAGS."),
    "a denied convention": (
        PLAIN_GAMMA + r" @ the rate parametrisation. Then $$ \mathrm{E}(X) = a/b $$",
        "in",
        "not in",
    ),
    "a base": (r"We work in @. Then $$ \frac{d}{dx} \log x = \frac{1}{x} $$", "nats", "bits"),
    "a derivative": (r"Here $v$ @ on $m$. Then $$ \frac{d}{dm} (m v) = v $$", "does not depend", "depends"),
}


@pytest.mark.parametrize(("text", "harmless", "turning"), TURNS.values(), ids=TURNS)
def test_a_turn_in_the_words_withholds_a_proof(verdict, text, harmless, turning):
    assert verdict(text.replace("@", harmless)) == "proved"
    assert verdict(text.replace("@", turning)) != "proved"


def test_a_theorem_holds_throughout_its_proof(verdict):
    assert verdict(f"**Theorem:** {COUNT}\n\n**Proof:** We use the series instead. Then {MEAN}") == "proved"


def test_a_range_that_may_have_ended_raises_no_alarm(verdict):
    text = r"So far we assumed $a > 0$. Let the factor be negative. Then $$ v = \sqrt{a^2} + 1 = 1 - a $$"
    assert verdict(text) != "refuted"
