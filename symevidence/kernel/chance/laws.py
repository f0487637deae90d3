"""Ways to show that a term has a law. Each concludes that a test function has the same expectation at both.

The target is a draw from that law. Its density has mass 1, so a term that matches it on its support has no other mass.
"""

from collections.abc import Sequence
from itertools import combinations

from ...syntax.conventions import indicator
from ...syntax.draws import Weight, expectation, is_draw, law_of, new_variable, same_law
from ...syntax.substitution import Lambda, replace, substitute
from ...syntax.terms import ONE, TRUE, Term, add, all_of, any_of, make
from ..calculus import derivative
from ..errors import Rejected
from .seeds import Inference, apart, for_all, require


class _Claim:
    def __init__(self, subject: Term, weight: Sequence[Term], seed: Term, target: Term, test: Lambda) -> None:
        require(seed.op == "variable" and is_draw(target) and target.args[0] is seed, "the target is not a draw")
        require(all(seed.name not in arg.free for arg in target.args[1:]), "its parameters are random")
        (x,), body = test
        require(seed.name not in body.free - {x}, "the test function is random")
        self.subject, self.weight, self.seed, self.target = subject, Weight(*weight), seed, target
        self.tested = [substitute(body, {x: term}) for term in (subject, target)]
        self.member, self.mass = law_of(target), self.mean(ONE)

    def mean(self, term: Term) -> Term:
        return expectation(self.weight.times(term), self.seed)

    def fresh(self, *terms: Term) -> Term:
        return new_variable("s", self.subject, *self.weight, self.seed, self.target, *terms)

    def matches(self, s: Term, density: Term, where: Term) -> Term:
        return for_all(s, where, make("==", density, self.mass * self.member.part("density", s)))

    def given(self, *evidence: Term) -> Inference:
        (likelihood, event), value = self.weight, self.mass * expectation(self.tested[1], self.seed)
        is_sound = any_of(make(">", likelihood, 0), all_of(make("==", likelihood, 0), make("defined", self.tested[0])))
        weighs = TRUE if likelihood is ONE else for_all(self.seed, all_of(event, make("defined", likelihood)), is_sound)
        parameters = (make("defined", arg) for arg in self.target.args[1:])
        premises = [self.member.part("conditions"), *parameters, weighs, make("defined", value), *evidence]
        return Inference(make("==", self.mean(self.tested[0]), value), premises)


def by_masses(subject: Term, weight: Sequence[Term], seed: Term, target: Term, test: Lambda) -> Inference:
    claim = _Claim(subject, weight, seed, target, test)
    require(claim.member.law.is_discrete, "the law has a density")
    s = claim.fresh()
    return claim.given(claim.matches(s, claim.mean(indicator(make("==", subject, s))), claim.member.inside(s)))


def _density(claim: _Claim, drawn: Term, roots: Sequence[Lambda], s: Term, where: Term) -> tuple[Term, list[Term]]:
    """The density at s of a part of the subject's law, by the area formula, and its premises where it is needed.

    Each root is a value of the draw at which the subject equals the root's argument.
    """
    seed, subject, member = claim.seed, claim.subject, law_of(drawn) if is_draw(drawn) else None
    if member is None or drawn.args[0] is not seed or member.law.is_discrete or claim.member.law.is_discrete:
        raise Rejected("not a continuous draw from this seed, and a continuous law")
    values = [substitute(body, {x: s}) for (x,), body in roots]
    uniform = drawn.with_args((*drawn.args[:2], *[ONE] * len(member.parameters)))
    z = claim.fresh(drawn, s, *values)
    parts = [replace(part, drawn, z) for part in (subject, *claim.weight)]
    others = make("add", parts[0], Weight(*parts[1:]).times(ONE))
    premises = [for_all(seed, TRUE, all_of(member.part("conditions"), make("defined", drawn)))]
    premises += apart(make("add", others, *values, *drawn.args[2:]), uniform, seed)
    shares, counted, checks = [], [], []
    for value in values:
        slope, (image, likelihood, event) = derivative(value, s.name), (substitute(p, {z.name: value}) for p in parts)
        height = likelihood * member.part("density", value) * make("Abs", slope)
        shares.append(Weight(height, all_of(member.inside(value), event)).times(ONE))
        counted.append(all_of(make("defined", value), member.inside(value), make("!=", slope, 0)))
        is_slope = make("==", make("Derivative", value, s, name=s.name), slope)
        checks.append((counted[-1], all_of(make("==", image, s), is_slope)))
    for (a, if_a), (b, if_b) in combinations(zip(values, counted, strict=True), 2):
        checks.append((all_of(if_a, if_b), make("!=", a, b)))
    premises += (for_all(s, where, for_all(seed, *check)) for check in checks)
    return expectation(add(*shares), seed), premises


def by_density(
    subject: Term,
    weight: Sequence[Term],
    seed: Term,
    target: Term,
    test: Lambda,
    drawn: Term,
    roots: Sequence[Lambda],
    but: Sequence[Term],
) -> Inference:
    """The change of variables. The densities may differ at a few points."""
    claim = _Claim(subject, weight, seed, target, test)
    s = claim.fresh(drawn, *but, *(body for _, body in roots))
    require(all(seed.name not in point.free for point in but), "an exception is random")
    where = all_of(claim.member.inside(s), *(make("!=", s, point) for point in but))
    density, premises = _density(claim, drawn, roots, s, where)
    return claim.given(*premises, *(make("defined", point) for point in but), claim.matches(s, density, where))


def exceeds_density(
    subject: Term,
    weight: Sequence[Term],
    seed: Term,
    target: Term,
    test: Lambda,
    drawn: Term,
    roots: Sequence[Lambda],
    ends: Sequence[Term],
) -> Inference:
    """The subject has not the law if its density is larger throughout an interval of the support."""
    claim, (a, b) = _Claim(subject, weight, seed, target, test), ends
    s = claim.fresh(drawn, a, b, *(body for _, body in roots))
    require(seed.name not in a.free | b.free, "an end is random")
    density, premises = _density(claim, drawn, roots, s, where := all_of(make("<", a, s), make("<", s, b)))
    is_larger = all_of(claim.member.inside(s), make(">", density, claim.mass * claim.member.part("density", s)))
    denial = make("not", same_law(subject, claim.weight, seed, target))
    return Inference(denial, claim.given(make("<", a, b), *premises, for_all(s, where, is_larger)).premises)


def by_monotone_map(
    subject: Term, weight: Sequence[Term], seed: Term, target: Term, test: Lambda, drawn: Term
) -> Inference:
    """A function of one draw needs no inverse. Its slope is never zero, so by Darboux's theorem it is monotone."""
    claim = _Claim(subject, weight, seed, target, test)
    require(
        is_draw(drawn) and drawn.args[0] is seed and claim.weight == Weight(), "not a draw, or there is a condition"
    )
    member, image = law_of(drawn), replace(subject, drawn, x := claim.fresh(drawn))
    require(all(seed.name not in term.free for term in (image, *drawn.args[1:])), "something else is random")
    require(not member.law.is_discrete and not claim.member.law.is_discrete, "a law is discrete")
    slope = make("Derivative", image, x, name=x.name)
    agree = make("==", claim.member.part("density", image) * make("Abs", slope), member.part("density", x))
    throughout = for_all(x, member.inside(x), all_of(claim.member.inside(image), make("!=", slope, 0), agree))
    return claim.given(member.part("conditions"), make("defined", drawn), throughout)


def by_transform(
    subject: Term, weight: Sequence[Term], seed: Term, target: Term, test: Lambda, lower: Term, upper: Term
) -> Inference:
    """A law is determined by its moment generating function on any interval."""
    claim = _Claim(subject, weight, seed, target, test)
    s = claim.fresh(lower, upper)
    agree = make("==", claim.mean(make("exp", s * subject)), claim.mass * expectation(make("exp", s * target), seed))
    return claim.given(make("<", lower, upper), for_all(s, all_of(make("<", lower, s), make("<", s, upper)), agree))


def by_distribution_function(
    subject: Term, weight: Sequence[Term], seed: Term, target: Term, test: Lambda
) -> Inference:
    claim = _Claim(subject, weight, seed, target, test)
    return claim.given(same_law(subject, claim.weight, seed, target))
