"""The lemmas that the search uses, each proved when it is first needed. A proof may use those before it."""

from . import bessel, densities, differences, laws, logarithms, poles, series, shifted, special, taylor, waves

TOPICS = (densities, logarithms, differences, waves, series, taylor, bessel, special, shifted, poles, laws)
