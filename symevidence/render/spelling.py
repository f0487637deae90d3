"""What the LaTeX and Unicode printers share: Greek names, and dropping what no author would write."""

import re
import unicodedata

from ..syntax.printer import without_minus
from ..syntax.terms import ONE, ZERO, Term, add, lift, mul

_LETTERS = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi chi psi omega".split()
_CAPITALS = "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega".split()
GREEK = {
    name: unicodedata.lookup(
        f"GREEK {'SMALL' if name.islower() else 'CAPITAL'} LETTER {name.upper().replace('LAMBDA', 'LAMDA')}"
    )
    for name in (*_LETTERS, *_CAPITALS)
}


def stem_and_index(name: str) -> tuple[str, str]:
    """`alpha0` and `alpha_0` are alpha with the index 0. A renamed bound variable ends in underscores, shown as primes."""
    primes = "'" * (len(name) - len(bare := name.rstrip("_") or "x"))
    stem, index = re.fullmatch(r"(_*.+?)(?:_(.+)|(\d+))?", bare, re.DOTALL).group(1), ""  # type: ignore[union-attr]
    index = bare[len(stem) :].removeprefix("_")
    return stem + primes, index


def cleaned(term: Term) -> Term:
    """Without 1*x, x + 0, x/1, x**1 and double signs, which substitution leaves behind. The value is the same."""
    term = term.with_args(map(cleaned, term.args))
    op, args = term.op, term.args
    if op == "add":
        return add(
            *(part for arg in args for part in (arg.args if arg.op == "add" and arg is args[0] else [arg]))
        )
    if op == "neg":
        return without_minus(args[0]) or -args[0] if args[0] is not ZERO else ZERO
    if op == "mul":
        factors = [part for arg in args for part in (arg.args if arg.op == "mul" else [arg])]
        sizes = [without_minus(factor) or factor for factor in factors]
        product = mul(*(part for size in sizes for part in (size.args if size.op == "mul" else [size])))
        return -product if sum(a is not b for a, b in zip(factors, sizes, strict=True)) % 2 else product
    if op in ("div", "pow") and args[1] is ONE:
        return args[0]
    if op == "div" and (size := without_minus(args[0])) is not None:
        return cleaned(-(size / args[1]))
    if op == "div" and args[0].is_integer_literal and args[1].is_integer_literal and args[1].number > 0:
        return lift(args[0].number / args[1].number)
    return term
