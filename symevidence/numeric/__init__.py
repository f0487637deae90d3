"""Certified digits from derived formulas, and checks of numeric code against them."""
