"""One record for each function, grouped by subject. The kernel trusts them. docs/contributing.md adds one."""

from types import MappingProxyType

from . import bessel, circular, exponential, gamma, gaussian, hyperbolic, incomplete, piecewise, zeta
from .record import Sign, Trait

_SUBJECTS = (exponential, gamma, incomplete, gaussian, circular, hyperbolic, piecewise, zeta, bessel)
RECORDS = MappingProxyType({function.name: function for subject in _SUBJECTS for function in subject.RECORDS})
FUNCTIONS = MappingProxyType({name: f for name, f in RECORDS.items() if Trait.SHORTHAND not in f.traits})
SHORTHANDS = MappingProxyType({name: f for name, f in RECORDS.items() if name not in FUNCTIONS})


def having(trait: Trait) -> frozenset[str]:
    return frozenset(name for name, function in FUNCTIONS.items() if trait in function.traits)


def of_sign(*signs: Sign) -> frozenset[str]:
    return frozenset(name for name, function in FUNCTIONS.items() if function.sign in signs)


TRANSCENDENTAL = frozenset(FUNCTIONS) - having(Trait.ALGEBRAIC)
ABBREVIATIONS = frozenset(name for name, f in FUNCTIONS.items() if f.definition) - having(Trait.RESERVED)
CORNERED, INCREASING, ODD, WAVES = map(having, (Trait.CORNERS, Trait.INCREASING, Trait.ODD, Trait.WAVE))
