"""The lemmas that the search uses, each proved when it is first needed. A proof may use those before it."""

from . import bessel, densities, laws, logarithms, series, shifted, special, waves

TOPICS = (densities, logarithms, waves, series, bessel, special, shifted, laws)
