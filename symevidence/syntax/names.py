"""Names: which are allowed, how they look on a page, and which may stand for a constant."""

import re
import unicodedata

CONSTANTS = ("pi", "oo", "True", "False", "EulerGamma")
KEYWORDS = ("and", "or", "not")
OTHER_SPELLINGS = {
    **dict.fromkeys(("∞", "infty", "Infty", "infinity", "Infinity", "INFINITY"), "oo"),
    **{"true": "True", "TRUE": "True", "false": "False", "FALSE": "False"},
}
NEVER_VARIABLES = ("nan", "NaN", "zoo", "GoldenRatio", "Catalan")
FRACTIONS = "¼-¾⅐-⅞"
NAME = rf"[^\W\d{FRACTIONS}ᶜ][^\W{FRACTIONS}ᶜ]*"
DRAWN = "~"  # follows the name of a random variable, in the name of the function that it is
SEQUENCE = "[]"  # ends the name of the unknown function that a sequence is

_LETTERS = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon "
    "phi chi psi omega"
).split()
_CAPITALS = "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega".split()
GREEK = {
    name: unicodedata.lookup(
        f"GREEK {'SMALL' if name.islower() else 'CAPITAL'} LETTER {name.upper().replace('LAMBDA', 'LAMDA')}"
    )
    for name in (*_LETTERS, *_CAPITALS)
}


def _is_lowered(character: str) -> bool:
    return unicodedata.decomposition(character).startswith("<sub>")


def _is_part_of_a_name(character: str) -> bool:
    is_raised = unicodedata.decomposition(character).startswith("<super>")
    return character == "_" or character.isdecimal() or _is_lowered(character) or character.isalpha() and not is_raised


def is_name(text: str) -> bool:
    is_reserved = text in (*CONSTANTS, *KEYWORDS, *OTHER_SPELLINGS, *NEVER_VARIABLES)
    return not is_reserved and bool(re.fullmatch(NAME, text)) and all(map(_is_part_of_a_name, text))


def in_plain_letters(name: str) -> str:
    """`xᵢ` is `x_i`, and the micro sign is the Greek letter."""
    start = next((i for i, character in enumerate(name) if _is_lowered(character)), None)
    return unicodedata.normalize("NFKC", f"{name[:start].rstrip('_')}_{name[start:]}" if start else name)


def stem_and_index(name: str) -> tuple[str, str]:
    """`alpha0` and `alpha_0` are alpha with the index 0. A renamed variable ends in underscores, shown as primes."""
    bare = name.rstrip("_") or "x"
    found = re.fullmatch(r"(_*.+?)(?:_(.+)|(\d+))", bare)
    stem, index = (found[1], found[2] or found[3]) if found else (bare, "")
    return stem + "'" * (len(name) - len(bare)), index


def look(name: str) -> tuple[str, ...]:
    """The same for two names that are typeset alike, such as `mu0` and `μ_0`."""
    plain = re.sub(r"_(bar|hat|tilde)\b", r"\1", in_plain_letters(name))
    return tuple(GREEK.get(part, part) for part in stem_and_index(plain))
