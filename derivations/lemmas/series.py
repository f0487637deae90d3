"""The series of distributions on the integers. The factor binomial(x, j) gives all their moments at once."""

from collections.abc import Callable

from symevidence import Derivation, Step, lemma, result

WHOLE_J, WHOLE_N = ["integer(j)", "j >= 0"], ["integer(n)", "n >= 0"]


def from_j_on(d: Derivation, hi: str, known: Step, identity: Callable[[], Step]) -> Step:
    """The sum of moment(x), which is 0 below j. By the identity, moment(x + j) is plain(x), whose sum is known."""
    f, top = "x -> moment(x)", "oo" if hi == "oo" else f"{hi} - j"
    with d.fix("x", "integer(x)", f"0 <= x <= {top}") as alike:
        d.have("moment(x + j) == plain(x)", using=[identity()])
    moved = d.apply("sum-congruence", f="x -> moment(x + j)", g="x -> plain(x)", lo=0, hi=top, using=[alike, known])
    head = d.apply("sum-congruence", f=f, g="x -> 0", lo=0, hi="j - 1", using=[])
    tail = d.apply("sum-shift", f=f, c="j", lo="j", hi=hi, p=0, q=top, using=[moved])
    return d.apply("sum-split", f=f, c="j - 1", d="j", lo=0, hi=hi, using=[head, tail])


def power_law(d: Derivation) -> Callable[[], Step]:
    return lambda: d.have("z**(x + j) == z**x*z**j", "even if z is 0", using=[])


def if_too_short(d: Derivation, statement: str) -> None:
    with d.case("n < j"):
        nothing = d.apply("sum-congruence", f="x -> moment(x)", g="x -> 0", lo=0, hi="n", using=[])
        d.have(statement, using=[nothing])


def by_recurrence(d: Derivation, now: str, before: str, ratio: str, carry: Step) -> None:
    """Sum `now` up to m + 1 from the sum of `before`, when `now - ratio*before` is a difference of carry(m, x)."""
    rest = f"{now} - ({ratio})*{before}"
    d.apply("telescope", f=f"x -> {rest}", F="x -> carry(m, x)", a=0, b="m", using=[carry])
    d.apply("sum-scale", f=f"x -> {before}", c=ratio, lo=0, hi="m")
    d.apply("sum-add", f=f"x -> {rest}", g=f"x -> ({ratio})*{before}", lo=0, hi="m")
    d.apply("sum-congruence", f=f"x -> {now}", g=f"x -> ({rest}) + ({ratio})*{before}", lo=0, hi="m")
    d.apply("sum-split", f=f"x -> {now}", lo=0, c="m", d="m + 1", hi="m + 1")


@lemma("lemma.poisson", "Sum(binomial(x, j)*z**x/factorial(x), (x, 0, oo)) == z**j*exp(z)/factorial(j)", given=WHOLE_J)
def poisson(d: Derivation) -> None:
    """The moments of the exponential series."""
    d.let("moment(x)", "binomial(x, j)*z**x/factorial(x)")
    d.let("plain(x)", "z**j/factorial(j)*(z**x/factorial(x))")
    from_j_on(d, "oo", d.apply("exp-series", z="z"), power_law(d))


@result("lemma.binomial-theorem")
def binomial_theorem(d: Derivation) -> Step:
    """The binomial theorem."""
    d.given(*WHOLE_N)
    d.let("term(m, x)", "binomial(m, x)*z**x*y**(m - x)")
    d.let("carry(m, x)", "-binomial(m, x - 1)*z**x*y**(m + 1 - x)")
    claim = "Sum(term(m, x), (x, 0, m)) == (y + z)**m"
    with d.fix("m", "integer(m)", "m >= 0", claim):
        with d.fix("x", "integer(x)", "0 <= x <= m") as carry:
            pascal = d.apply("pascal", n="m + 1", k="x", using=[])
            powers = d.have("z**(x + 1) == z*z**x and y**(m + 1 - x) == y*y**(m - x)", using=[])
            d.have("term(m + 1, x) - (y + z)*term(m, x) == carry(m, x + 1) - carry(m, x)", using=[pascal, powers])
        by_recurrence(d, "term(m + 1, x)", "term(m, x)", "y + z", carry)
        d.have("Sum(term(m + 1, x), (x, 0, m + 1)) == (y + z)**(m + 1)")
    return d.apply("induction", Q=f"m -> {claim}", a=0, n="n")


BINOMIAL = "Sum(binomial(x, j)*binomial(n, x)*z**x*y**(n - x), (x, 0, n)) == binomial(n, j)*z**j*(y + z)**(n - j)"


@lemma("lemma.binomial", BINOMIAL, given=[*WHOLE_J, *WHOLE_N, "y + z != 0 or n >= j"])
def binomial(d: Derivation) -> None:
    """The moments of the binomial theorem's terms."""
    d.let("moment(x)", "binomial(x, j)*binomial(n, x)*z**x*y**(n - x)")
    d.let("plain(x)", "binomial(n, j)*z**j*binomial(n - j, x)*z**x*y**(n - j - x)")
    with d.case("n >= j"):
        d.have(BINOMIAL, using=[from_j_on(d, "n", d.use(binomial_theorem, n="n - j"), power_law(d))])
    if_too_short(d, BINOMIAL)


@lemma(
    "lemma.beta-binomial",
    "Sum(binomial(x, j)*binomial(n, x)*beta(a + x, b + n - x), (x, 0, n)) == binomial(n, j)*beta(a + j, b)",
    given=[*WHOLE_J, *WHOLE_N, "a > 0", "b > 0"],
)
def beta_binomial(d: Derivation) -> None:
    """The moments of the beta-binomial distribution."""
    d.let("joint(x, t)", "binomial(x, j)*binomial(n, x)*t**(a + x - 1)*(1 - t)**(b + n - x - 1)")
    d.let("mixed(t)", "binomial(n, j)*t**(a + j - 1)*(1 - t)**(b - 1)")
    with d.fix("t", "0 < t < 1") as summed:
        d.have("Sum(joint(x, t), (x, 0, n)) == mixed(t)", using=[d.use(binomial, z="t", y="1 - t")])
    d.apply(
        "tonelli-for-sums",
        "a beta mixture of binomial distributions",
        h="x, t -> joint(x, t)",
        f="x -> binomial(x, j)*binomial(n, x)*beta(a + x, b + n - x)",
        g="t -> mixed(t)",
        lo=0,
        hi="n",
        p=0,
        q=1,
        using=[summed],
    )


def counts(z: str) -> str:
    return f"binomial(x, j)*gamma(a + x)*{z}**x/factorial(x)"


def counted(z: str) -> str:
    return f"gamma(a + j)*{z}**j*(1 - {z})**(-a - j)/factorial(j)"


PART, MIXED = (
    "binomial(x, j)*t**(a + x - 1)*exp(-t)*z**x/factorial(x)",
    "t**(a + j - 1)*z**j*exp(-t*(1 - z))/factorial(j)",
)


@result("lemma.mixed-poisson")
def mixed_poisson(d: Derivation) -> Step:
    """The moments of the exponential series, times a gamma kernel in its scale."""
    d.given(*WHOLE_J, "t > 0")
    plain = "binomial(x, j)*(t*z)**x/factorial(x)"
    scaled = d.apply(
        "sum-scale", f=f"x -> {plain}", c="t**(a - 1)*exp(-t)", lo=0, hi="oo", using=[d.use(poisson, z="t*z")]
    )
    with d.fix("x", "integer(x)", "0 <= x <= oo") as alike:
        d.have(f"{PART} == (t**(a - 1)*exp(-t))*({plain})", using=[d.have("(t*z)**x == t**x*z**x", using=[])])
    total = d.apply(
        "sum-congruence",
        f=f"x -> {PART}",
        g=f"x -> (t**(a - 1)*exp(-t))*({plain})",
        lo=0,
        hi="oo",
        using=[scaled, alike],
    )
    return d.have(f"Sum({PART}, (x, 0, oo)) == {MIXED}", using=[total, d.have("(t*z)**j == t**j*z**j", using=[])])


@result("lemma.negative-binomial-pair")
def pair(d: Derivation) -> Step:
    """Two series together, so that no term is negative."""
    d.given(*WHOLE_J, "a > 0", "-w <= z <= w", "w < 1")
    d.let("part(x, t, z)", PART)
    d.let("mixed(t, z)", MIXED)
    with d.fix("t", "0 < t < oo") as summed:
        halves = [d.use(mixed_poisson, z=z) for z in "zw"]
        d.apply("sum-add", f="x -> part(x, t, z)", g="x -> part(x, t, w)", lo=0, hi="oo", using=halves)
    with d.fix("x", "integer(x)", "0 <= x <= oo") as signs:
        d.have("z**x + w**x >= 0", using=[])
    total = d.apply(
        "tonelli-for-sums",
        "a gamma mixture of Poisson distributions",
        h="x, t -> part(x, t, z) + part(x, t, w)",
        f=f"x -> {counts('z')} + {counts('w')}",
        g="t -> mixed(t, z) + mixed(t, w)",
        lo=0,
        hi="oo",
        p=0,
        q="oo",
        using=[summed, signs],
    )
    return d.have(f"Sum({counts('z')} + {counts('w')}, (x, 0, oo)) == {counted('z')} + {counted('w')}", using=[total])


@lemma(
    "lemma.negative-binomial",
    f"Sum({counts('z')}, (x, 0, oo)) == {counted('z')}",
    given=[*WHOLE_J, "a > 0", "-1 < z < 1"],
)
def negative_binomial(d: Derivation) -> None:
    """The moments of Newton's binomial series."""
    d.let("r", "(1 + z**2)/2")
    both, twice = d.use(pair, w="r"), d.use(pair, z="r", w="r")
    once = d.have(f"Sum(-{counts('r')}, (x, 0, oo)) == -{counted('r')}", using=[twice])
    d.apply(
        "sum-add", f=f"x -> {counts('z')} + {counts('r')}", g=f"x -> -{counts('r')}", lo=0, hi="oo", using=[both, once]
    )


@result("lemma.vandermonde-identity")
def vandermonde_identity(d: Derivation) -> Step:
    """Vandermonde's identity."""
    d.given(*WHOLE_N)
    d.let("term(m, x)", "binomial(a, x)*binomial(b, m - x)")
    d.let("carry(m, x)", "-x*term(m + 1, x)/(m + 1)")
    claim, ratio = "Sum(term(m, x), (x, 0, m)) == binomial(a + b, m)", "(a + b - m)/(m + 1)"
    with d.fix("m", "integer(m)", "m >= 0", claim):
        with d.fix("x", "integer(x)", "0 <= x <= m") as carry:
            absorbed = [d.apply("binomial-absorption", n=n, k=k, using=[]) for n, k in (("a", "x"), ("b", "m - x"))]
            d.have(f"term(m + 1, x) - ({ratio})*term(m, x) == carry(m, x + 1) - carry(m, x)", using=absorbed)
        by_recurrence(d, "term(m + 1, x)", "term(m, x)", ratio, carry)
        d.apply("binomial-absorption", n="a + b", k="m")
        d.have("Sum(term(m + 1, x), (x, 0, m + 1)) == binomial(a + b, m + 1)")
    return d.apply("induction", Q=f"m -> {claim}", a=0, n="n")


@result("lemma.subsets-of-subsets")
def subsets(d: Derivation) -> Step:
    """Choosing n + j and then j of those is choosing j and then n of the rest."""
    d.given(*WHOLE_J, *WHOLE_N)
    d.let("twice(m)", "binomial(m + j, j)*binomial(a, m + j)")
    d.let("once(m)", "binomial(a, j)*binomial(a - j, m)")
    with d.fix("m", "integer(m)", "m >= 0", "twice(m) == once(m)"):
        whole = d.apply("binomial-absorption", n="a", k="m + j", using=[])
        rest = d.apply("binomial-absorption", n="a - j", k="m", using=[])
        left = d.have("twice(m + 1) == (a - j - m)*twice(m)/(m + 1)", using=[whole])
        right = d.have("once(m + 1) == (a - j - m)*once(m)/(m + 1)", using=[rest])
        d.have("twice(m + 1) == once(m + 1)", using=[left, right])
    return d.apply("induction", Q="m -> twice(m) == once(m)", a=0, n="n")


VANDERMONDE = (
    "Sum(binomial(x, j)*binomial(a, x)*binomial(b, n - x), (x, 0, n)) == binomial(a, j)*binomial(a + b - j, n - j)"
)


@lemma("lemma.vandermonde", VANDERMONDE, given=[*WHOLE_J, *WHOLE_N])
def vandermonde(d: Derivation) -> None:
    """The moments of the hypergeometric distribution."""
    d.let("moment(x)", "binomial(x, j)*binomial(a, x)*binomial(b, n - x)")
    d.let("plain(x)", "binomial(a, j)*binomial(a - j, x)*binomial(b, n - j - x)")
    with d.case("n >= j"):
        known = d.use(vandermonde_identity, a="a - j", n="n - j")
        d.have(VANDERMONDE, using=[from_j_on(d, "n", known, lambda: d.use(subsets, n="x"))])
    if_too_short(d, VANDERMONDE)


@lemma("lemma.inverse-fourth-powers", "Sum(1/x**4, (x, 1, oo)) == pi**4/90")
def inverse_fourth_powers(d: Derivation) -> None:
    """The zeta series, at a value that is known."""
    d.apply("zeta-series", s=4)
    d.apply("zeta-values")
