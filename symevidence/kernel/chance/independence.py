"""Expectations of products of independent terms."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import combinations

from ...syntax.draws import expectation, new_variable
from ...syntax.substitution import body_at
from ...syntax.terms import ONE, ZERO, Term, add, all_of, infinite, make, mul
from .seeds import Inference, apart, is_local, require

MOST_FACTORS = 8
Block = tuple[int, ...]


def _equals(body: Term, seed: Term, value: Term, premises: list[Term]) -> Inference:
    return Inference(make("==", make("Expectation", body, name=seed.name), value), [*premises, make("defined", value)])


def product(first: Term, second: Term, seed: Term) -> Inference:
    value = make("mul", expectation(first, seed), expectation(second, seed))
    return _equals(make("mul", first, second), seed, value, apart(first, second, seed))


def _terms(total: Term, op: str, seed: Term, i: Term) -> Term:
    """The body at i of a finite sum or product whose terms are independent."""
    require(total.op == op and not any(infinite(end) or seed.name in end.free for end in total.args[1:]), "not finite")
    require(is_local(body := body_at(total, i), seed, i), "its terms share a draw")
    return body


def sample_product(total: Term, seed: Term) -> Inference:
    i = new_variable("i", total, seed)
    value = make("Product", expectation(_terms(total, "Product", seed, i), seed), *total.args[1:], name=i.name)
    return _equals(total, seed, value, [make("<=", total.args[1], total.args[2] + 1)])


def _splits(block: Block) -> list[tuple[Block, Block]]:
    """Each part that holds the first element, with the rest."""
    parts = ((block[0], *others) for size in range(len(block)) for others in combinations(block[1:], size))
    return [(part, tuple(j for j in block if j not in part)) for part in parts]


def _cumulants(factors: dict[int, Term], seed: Term) -> Callable[[Block], Term]:
    def moment(block: Block) -> Term:
        return expectation(mul(*sorted((factors[j] for j in block), key=lambda f: f.digest)), seed)

    @cache
    def cumulant(block: Block) -> Term:
        return add(moment(block), *(-(cumulant(part) * moment(rest)) for part, rest in _splits(block) if rest))

    return cumulant


def cumulants(sums: Sequence[Term], singles: Sequence[tuple[Term, Term]], seed: Term) -> Inference:
    """A mixed moment of sums over one sample, and of terms at single indices: independent cumulants add."""
    require(sums and len(sums) + len(singles) <= MOST_FACTORS, "too few factors, or too many")
    require(len({total.args[1:] for total in sums}) == 1, "the sums have different ranges")
    i = new_variable("i", *sums, *(term for pair in singles for term in pair), seed)
    bodies = dict(enumerate(_terms(total, "Sum", seed, i) for total in sums))
    lower, upper = sums[0].args[1:]
    premises = [make("<=", lower, upper + 1), *(make("!=", a[1], b[1]) for a, b in combinations(singles, 2))]
    of_terms, of_single = _cumulants(bodies, seed), {}
    for j, (term, index) in enumerate(singles, len(sums)):
        require(seed.name not in index.free and is_local(term, seed, index), "not a term at one index")
        premises.append(all_of(make("integer", index), make("<=", lower, index), make("<=", index, upper)))
        of_single[j] = _cumulants({j: term} | {k: body_at(total, index) for k, total in enumerate(sums)}, seed)

    def cumulant(block: Block) -> Term:
        held = [of_single[j] for j in block if j in of_single]
        return ZERO if held[1:] else held[0](block) if held else make("Sum", of_terms(block), lower, upper, name=i.name)

    @cache
    def moment(block: Block) -> Term:
        return add(*(cumulant(part) * moment(rest) for part, rest in _splits(block))) if block else ONE

    body = mul(*sums, *(term for term, _ in singles))
    return _equals(body, seed, moment(tuple(range(len(sums) + len(singles)))), premises)
