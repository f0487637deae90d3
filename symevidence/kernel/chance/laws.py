"""Four ways to show that a term has a law. Each concludes that a test function has the same expectation at both.

The target is a draw from that law. Its density has mass 1, so a term that matches it on its support has no other mass.
"""

from collections.abc import Sequence
from itertools import combinations

from ...syntax.conventions import indicator
from ...syntax.draws import Weight, expectation, is_draw, law_of, new_variable, same_law
from ...syntax.substitution import Lambda, replace, substitute
from ...syntax.terms import ONE, TRUE, Term, add, all_of, any_of, make
from ..calculus import derivative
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

    def matches(self, s: Term, density: Term) -> Term:
        return for_all(s, self.member.inside(s), make("==", density, self.mass * self.member.part("density", s)))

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
    return claim.given(claim.matches(s := claim.fresh(), claim.mean(indicator(make("==", subject, s)))))


def by_density(
    subject: Term, weight: Sequence[Term], seed: Term, target: Term, test: Lambda, drawn: Term, roots: Sequence[Lambda]
) -> Inference:
    """The change of variables. Each root is a value of the draw at which the subject equals its argument."""
    claim = _Claim(subject, weight, seed, target, test)
    require(is_draw(drawn) and drawn.args[0] is seed and roots, "not a draw from this seed, and its roots")
    member, s = law_of(drawn), claim.fresh(drawn, *(body for _, body in roots))
    require(not claim.member.law.is_discrete and not member.law.is_discrete, "a law is discrete")
    values = [substitute(body, {x: s}) for (x,), body in roots]
    uniform = drawn.with_args((*drawn.args[:2], *[ONE] * len(member.parameters)))
    others = make("add", subject, Weight(*weight).times(ONE), s)
    premises = [for_all(seed, TRUE, all_of(member.part("conditions"), make("defined", drawn)))]
    premises += apart(make("add", replace(others, drawn, s), *values, *drawn.args[2:]), uniform, seed)
    shares, counted, checks = [], [], []
    for value in values:
        slope, (likelihood, event) = derivative(value, s.name), (replace(part, drawn, value) for part in weight)
        height = likelihood * member.part("density", value) * make("Abs", slope)
        shares.append(Weight(height, all_of(member.inside(value), event)).times(ONE))
        counted.append(all_of(make("defined", value), member.inside(value), make("!=", slope, 0)))
        is_slope = make("==", make("Derivative", value, s, name=s.name), slope)
        checks.append((counted[-1], all_of(make("==", replace(subject, drawn, value), s), is_slope)))
    for (a, if_a), (b, if_b) in combinations(zip(values, counted, strict=True), 2):
        checks.append((all_of(if_a, if_b), make("!=", a, b)))
    premises += (for_all(s, claim.member.inside(s), for_all(seed, *check)) for check in checks)
    return claim.given(*premises, claim.matches(s, expectation(add(*shares), seed)))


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
