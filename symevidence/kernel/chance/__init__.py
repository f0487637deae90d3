"""The laws of probability that turn on which draws a term holds. syntax/draws.py says what a draw is.

Each function gives a conclusion and its premises. They take unknown functions to be measurable.
"""

from collections.abc import Callable, Mapping
from types import MappingProxyType

from . import conditional, fubini, independence, laws, moments
from .seeds import Inference

RULES: Mapping[str, Callable[..., Inference]] = MappingProxyType(
    {
        rule.__name__: rule
        for rule in (
            *(fubini.support, fubini.average_over, fubini.integrable_over, fubini.tabulate),
            *(independence.product, independence.sample_product, independence.cumulants),
            *(laws.by_masses, laws.by_density, laws.by_monotone_map, laws.by_transform),
            *(laws.by_distribution_function, laws.exceeds_density),
            *(conditional.tower, conditional.at_an_atom, moments.all_moments),
        )
    }
)
