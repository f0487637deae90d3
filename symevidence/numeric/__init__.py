"""Certified digits from derived formulas."""
